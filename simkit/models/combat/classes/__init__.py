"""Character sheets: the twelve classes, their gear, features and spells."""
