"""What a server's refusal means. Providers disagree on statuses, so their error codes and words count too."""

from __future__ import annotations

import re
from dataclasses import dataclass

_CHECK_KEY, _NO_CREDIT = "check OPENAI_API_KEY", "the account has no credit"
_ADVICE = {401: _CHECK_KEY, 402: _NO_CREDIT, 404: "check EXTRACTOR_LLM_MODEL, and that OPENAI_BASE_URL ends in /v1"}
_BAD_KEY = r"api_key_invalid|api key (not valid|expired)|(invalid|incorrect|pass a valid)[ _]api[ _]key"
_TOO_LONG = r"context[ _](length|size|window)|too (long|large|many tokens)|exceed_context|maximum context"
_FILTERED = r"content_filter|content_policy|content management policy|moderation"
_FORMAT = r"response_format|schema|grammar"
_SYSTEM_ROLE = r"\bsystem\b.*\b(role|message|prompt|instruct)|\brole.*\bsystem\b|developer instruction|must alternate"


@dataclass(frozen=True, slots=True)
class Failure:
    """No reply. `status` is 0 when the server did not answer at all; `wait` is the seconds that it asked for."""

    status: int
    complaint: str
    wait: float | None = None
    may_be_billed: bool = False

    def __str__(self) -> str:
        return f"the model server answered {self.status}: {self.complaint}" if self.status else self.complaint

    def says(self, pattern: str) -> bool:
        return re.search(pattern, self.complaint, re.IGNORECASE) is not None

    @property
    def account_advice(self) -> str | None:
        """What to do about it, if no further call can succeed."""
        if self.says("insufficient_quota|credit balance is too low"):
            return _NO_CREDIT
        return _CHECK_KEY if self.status in (400, 403) and self.says(_BAD_KEY) else _ADVICE.get(self.status)

    @property
    def is_too_long(self) -> bool:
        return self.status == 413 or (self.status in (400, 422, 500) and self.says(_TOO_LONG))

    @property
    def is_filtered(self) -> bool:
        """The provider will not take this page's text, in any format."""
        return self.status in (200, 400, 403) and self.says(_FILTERED)

    @property
    def is_invalid_generation(self) -> bool:
        """The server takes the reply format, but this once the model did not keep to it."""
        return self.says("json_validate_failed")

    @property
    def names_format(self) -> bool:
        return self.says(_FORMAT) and not self.is_invalid_generation

    @property
    def names_system_role(self) -> bool:
        return self.says(_SYSTEM_ROLE)

    @property
    def is_about_request(self) -> bool:
        """Whether a simpler request may pass."""
        return self.status in (400, 422) or (
            self.status in (500, 501) and (self.names_format or self.names_system_role)
        )

    @property
    def is_transient(self) -> bool:
        return self.status in (0, 200, 408, 409, 429) or self.status >= 500
