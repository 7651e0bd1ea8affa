"""The studies behind `reports/`. Every sentence is made from the numbers, so it stays true when a rule is tuned."""
