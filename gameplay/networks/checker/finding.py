"""The checker's records: a rule violation, and the result of a browser run."""

from typing import NamedTuple

from gameplay.networks import Network

# Rules that are only a network's recommendation. They do not fail `build` or `pack`.
ADVISORY_RULES = ("advised-size",)


class Finding(NamedTuple):
    rule: str
    message: str
    is_error: bool

    def __str__(self) -> str:
        return f"{self.message} [{self.rule}]"


def create_error(rule: str, message: str) -> Finding:
    """Create a finding that fails the ad."""
    return Finding(rule, message, is_error=True)


def create_warning(rule: str, message: str) -> Finding:
    """Create a finding that is reported but does not fail the ad."""
    return Finding(rule, message, is_error=False)


def create_error_if_enforced(network: Network, rule: str, message: str) -> Finding:
    """Create an error if `network` enforces `rule`, and otherwise a warning."""
    return Finding(rule, message, is_error=rule in network.enforced_rules)


def quote_excerpt(text: str, max_length: int = 120) -> str:
    """Truncate untrusted `text` to `max_length`, and escape it for one-line output."""
    return repr(text[:max_length] + "..." * (len(text) > max_length))


class RunResult(NamedTuple):
    findings: list[Finding]
    calls: list[str]  # the calls that the mock host received, as JavaScript source
    skip_reason: str | None = None
    abort_reason: str | None = None
