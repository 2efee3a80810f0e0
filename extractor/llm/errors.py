"""Why a model gave no answer."""


class ModelError(Exception):
    """The model was needed and failed. The message is a reason in words, fit for the page log."""


class ModelStopped(ModelError):
    """No more calls are made in this run: the cap is reached, or the server refuses the account."""


class TooLong(ModelError):
    """The question or the answer did not fit. A smaller part of the page may."""


class BadReply(ModelError):
    """The server answered, but the model refused or wrote nothing usable."""


class Filtered(ModelError):
    """The provider's content filter will not take this question. Other questions are not affected."""
