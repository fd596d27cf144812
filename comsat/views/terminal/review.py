"""A review's first screen."""

from comsat.review.ranking import Review
from comsat.views.review.comparison import Told
from comsat.views.review.findings import Findings
from comsat.views.terminal.console import console, plain, table


def show_review(review: Review) -> None:
    out, findings = console(), Findings(review)
    out.print(plain(f"{', '.join(review.me)}, {findings.record}"), style="bold")
    for caveat in findings.caveats:
        out.print(caveat, style="dim")
    if findings.verdict:
        out.print("\n" + findings.verdict, style="bold")
    for number, priority in enumerate(findings.priorities, 1):
        out.print("\n" + plain(f"{number}. {priority.title} ({priority.group.sure})"), style="bold")
        out.print(plain(f"   {priority.figure}. {' '.join(priority.details)}"), soft_wrap=True)
        out.print(f"   {priority.remedy}", style="green", soft_wrap=True)
        out.print(plain(f"   See {review.games[priority.group.games[0]].file}"), style="dim", soft_wrap=True)
    out.print()


def show_comparison(comparison: Told) -> None:
    out = console()
    out.print(plain(comparison.headline), style="bold", soft_wrap=True)
    for columns, rows in comparison.tables:
        if rows:
            out.print(table("", columns, rows))
