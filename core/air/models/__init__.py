"""The models. Each has `score`, which turns a table of features into rough log-odds, and `contributions`:
what each feature adds to each row's score, against an ordinary moment."""

MODELS = {
    "blend": "Best forecast",
    "vote": "Ten-model vote",
    "level": "Current level",
    "yesterday": "Yesterday",
    "hour-of-week": "Hour-of-week average",
}
DEFAULT_MODEL = "blend"
