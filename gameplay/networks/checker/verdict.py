"""Combines static findings and browser runs into one `CheckResult` per ad."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Literal, NamedTuple

from gameplay.networks.checker.finding import RunResult
from gameplay.networks.checker.package import Ad
from gameplay.networks.checker.rules import check_package
from gameplay.networks.checker.run import run_ads


class CheckResult(NamedTuple):
    errors: list[str]
    warnings: list[str]
    run_skip_reason: str | None  # why there was no browser run
    run_abort_reason: str | None  # why the run stopped early, if the ad is not the known cause
    is_run_required: bool  # False for a static check

    @property
    def inconclusive_reason(self) -> str | None:
        """Why a required browser run did not start or did not finish; otherwise None."""
        return (self.run_skip_reason or self.run_abort_reason) if self.is_run_required else None

    @property
    def status(self) -> Literal["pass", "fail", "unfinished"]:
        return "fail" if self.errors else "unfinished" if self.inconclusive_reason else "pass"


def check_ads(
    ads: Sequence[Ad],
    *,
    is_static: bool = False,
    is_strict: bool = False,
    ignored_rules: Sequence[str] = (),
) -> Iterator[CheckResult]:
    """Yield a result for each of `ads`, in order, as soon as it is known.

    The runs share one browser. `is_static` skips them, and `is_strict` counts warnings as errors.
    Findings of `ignored_rules` are dropped.
    """
    skipped_runs = (RunResult([], [], skip_reason="--static was given") for _ in ads)
    with closing(skipped_runs if is_static or not ads else run_ads(ads)) as runs:
        for run, ad in zip(runs, ads):
            yield _create_result(ad, run, is_static, is_strict, ignored_rules)


def _create_result(
    ad: Ad, run: RunResult, is_static: bool, is_strict: bool, ignored_rules: Sequence[str]
) -> CheckResult:
    all_findings = check_package(ad.package, ad.network, run.calls) + run.findings
    findings = [
        finding for finding in dict.fromkeys(all_findings) if finding.rule not in ignored_rules
    ]
    errors = [str(finding) for finding in findings if finding.is_error or is_strict]
    warnings = [str(finding) for finding in findings if not (finding.is_error or is_strict)]
    return CheckResult(
        errors, warnings, run.skip_reason, run.abort_reason, is_run_required=not is_static
    )
