import json
import os

import pytest

import simkit

TOML = 'model = "chase"\nlength = 9\nexhaustion_rules = "2024"\nparty = [{ name = "Zoë", hp = 12 }, { name = "no" }]\n'
YAML = "model: chase\nlength: 9\nexhaustion_rules: 2024\nparty:\n  - {name: Zoë, hp: 12}\n  - name: no\n"
KEYS = {"model": "chase", "length": 9, "exhaustion_rules": "2024", "party": [{"name": "Zoë", "hp": 12}, {"name": "no"}]}


def write(folder, **texts):
    for name, text in texts.items():
        path = folder / ".".join(name.replace("__", "/").rsplit("_", 1))
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.toml", TOML),
        ("a.YML", YAML.replace("\n", "\r\n")),
        ("a.json", json.dumps(KEYS, ensure_ascii=False)),
        ("a.yaml", YAML.replace("chase", "Chase").replace("model", "Model").replace("hp: 12", "Hit Points: '+12'")),
    ],
    ids=["toml", "yaml", "json", "letter case"],
)
def test_every_format_gives_the_same_scenario(folder, name, text, encoding):
    (folder / name).write_bytes(text.encode(encoding))
    assert simkit.load(name).filled_in() == simkit.load(KEYS).filled_in()


@pytest.mark.parametrize("name", ["梆撩笨谅", "竭臂枷涣", "Ãœ", "Þórr", "Иван", "🎲", "ǂǃǀ‽¤§"])
def test_utf_8_is_never_taken_for_anything_else(folder, name):
    write(folder, a_json=json.dumps(KEYS | {"title": name}, ensure_ascii=False))
    assert simkit.load("a.json").title == name


def test_a_name_matches_however_its_accents_are_stored():
    assert simkit.load(KEYS, {"party.Zoe\u0308.hp": 5}).party[0].hp.low == 5


def test_extends_merges_tables_and_replaces_lists(folder):
    write(
        folder,
        rules__house_toml='model = "hunt"\ntarget = 3\nparty = "party.yaml"\nquarry = { cr = 2, responses = ["run"] }',
        rules__party_yaml="- name: Brann",
        hard_toml='extends = "rules/house.toml"\ntarget = 9',
        wary_toml='extends = "rules/house.toml"\nquarry.awareness = "alerted"',
        mine_toml='extends = ["hard.toml", "wary.toml"]\nQuarry.responses = ["scout"]',
    )
    hunt = simkit.load("mine.toml")
    assert (hunt.target, hunt.party[0].name, hunt.quarry.cr, hunt.quarry.awareness) == (9, "Brann", 2, "alerted")
    assert [response.do for response in hunt.quarry.responses] == ["scout"]


def test_a_mistake_is_laid_at_the_file_that_holds_it(folder):
    write(folder, base_toml=TOML + "leed = 2", mine_toml='extends = "base.toml"\nlength = 12')
    with pytest.raises(simkit.InputError, match=r"^base.toml: leed: unknown key 'leed'. Did you mean 'seed' or 'lead'"):
        simkit.load("mine.toml")


def test_a_circle_shows_its_chain(folder):
    write(folder, a_toml='extends = "b.toml"', b_toml='extends = "a.toml"')
    with pytest.raises(simkit.InputError, match=r"a.toml -> b.toml -> a.toml"):
        simkit.load("a.toml")


ALIASES = "a0: &a0 [1, 1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
BAD_FILES = {
    "twice.toml": (TOML + "length = 3\n", "line 5, 'length = 3': this key is given twice"),
    "twice.yaml": (YAML + "length: 3", "duplicate key"),
    "twice.json": ('{"model": "chase", "model": "hunt"}', "given twice"),
    "case.toml": (TOML + "Length = 3", "Length: this key is given twice"),
    "true.toml": (TOML.replace("12", "true"), "party.0.hp: must be a number, not true"),
    "nan.toml": (TOML + "lead = nan", "lead: nan is not a number"),
    "half.toml": (TOML + "lead = 1.5", "lead: must be a whole number, not 1.5"),
    "bare.toml": (TOML + "momentum = complex", "line 5.*quotes"),
    "choice.toml": (TOML + 'momentum = "complx"', "momentum: .*Did you mean 'complex'"),
    "skill.toml": (TOML.replace("hp = 12", "skills = { athletcs = 2 }"), "party.0.skills: .*'athletics'"),
    "crowd.toml": (TOML.replace("hp = 12", "count = 1000000000"), "party.0.count: must be at most 200"),
    "steps.toml": (TOML + "max_rounds = 100001", "at most 100,000"),
    "huge.toml": (TOML + "dc_shift = 10000000000", "at most 1,000,000,000"),
    "variant.toml": (TOML + "variants.far = { lenght = 30 }", "variants.far.lenght: .*'length'"),
    "measure.toml": (TOML + 'measures.long = "round > 9"', "measures.long: .*'rounds'"),
    "shadow.toml": (TOML + 'measures.rounds = "1"', "measures.rounds: there is an outcome of this name"),
    "nameless.toml": ("length = 9", "model: this key is required"),
    "empty.yaml": ("", "a table of keys"),
    "aliases.yaml": (ALIASES, "alias"),
    "itself.yaml": ("a: &a [*a]", "contain themselves"),
    "deep.json": ("[" * 5000 + "]" * 5000, "50 deep"),
    "deep.toml": ("a = " + "[" * 5000 + "]" * 5000, "50 deep"),
    "deep.yaml": ("[" * 5000 + "]" * 5000, "50 deep"),
    "digits.toml": ("lead = " + "9" * 5000, "too many digits"),
    "digits.yaml": ("lead: " + "9" * 5000, "too many digits"),
    "large.toml": ("#" * 1_000_001, "limit of 1 MB"),
    "notes.txt": (TOML, "cannot tell the format"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_gets_one_clear_message(cli, folder, name):
    text, cause = BAD_FILES[name]
    (folder / name).write_text(text, encoding="utf-8")
    with pytest.raises(simkit.InputError, match=f"^{name}: .*{cause}"):
        simkit.load(name)
    done = cli(f"run {name}")
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)


@pytest.mark.parametrize("make", [os.mkdir, os.mkfifo])
def test_a_folder_or_pipe_is_refused(folder, make):
    make("odd.toml")
    with pytest.raises(simkit.InputError, match="not a file"):
        simkit.load("odd.toml")
