"""Put a learner's attempts in order, by what evidence there is, and note where there is none."""

from .ledger import Kept, Receipt


def _is_later(new: Kept, old: Kept) -> bool | None:
    for evidence in ("time", "upload", "saved"):
        ours, theirs = getattr(new, evidence), getattr(old, evidence)
        if ours and theirs and ours != theirs:
            return bool(ours > theirs)
    return None


def admit(receipt: Receipt, new: Kept, seen_before: bool, growth: int) -> Kept:
    """Returns the receipt's own note of the attempt, which may be one that it had already.

    `growth` is 1 if the download has everyone whom the last had and more, and -1 if the reverse.
    """
    attempts, known = receipt.attempts, receipt.find(new.content)
    last = attempts[-1] if attempts else None
    if last is None:
        attempts.append(new)
        return new
    if new.content in (last.content, last.stands_for):
        _update(last, new)
        return last
    order = _is_later(new, last)
    is_news = not known or new.upload > known.upload or new.saved > known.saved
    if (order and not is_news) or (order is None and seen_before and not known):
        order = False  # it has had its turn, and the instructor or format 1 passed it over
    elif order is None and growth > 0 and not seen_before:
        order = True
    if known:
        _update(known, new)
    kept = known or new
    is_plain_and_new = receipt.platform == "plain" and not known
    if order or (order is None and not known and growth >= 0):
        attempts[:] = [*(each for each in attempts if each is not kept), kept]
        receipt.rivals = [] if order or is_plain_and_new else [last.content]
        receipt.missed = ""
        return kept
    if not known:
        at = next((at for at, each in enumerate(attempts) if _is_later(each, new)), -1)
        attempts.insert(at, kept)
    if order is None and kept.content not in receipt.rivals:
        receipt.rivals.append(kept.content)
    return kept


def stand_in(receipt: Receipt, new: Kept) -> Kept:
    """Work that the instructor brings by hand takes the latest attempt's place, and its time."""
    last, kept = receipt.attempts[-1], receipt.find(new.content) or new
    if kept is not last:
        kept.stands_for, kept.time = last.stands_for or last.content, new.time or last.time
        kept.upload, kept.saved = last.upload, last.saved
        kept.late, kept.worksheet = last.late, last.worksheet
    prefer(receipt, kept)
    return kept


def prefer(receipt: Receipt, kept: Kept) -> None:
    receipt.attempts = [*(each for each in receipt.attempts if each is not kept), kept]
    receipt.rivals = []


def _update(known: Kept, seen: Kept) -> None:
    if seen.upload >= known.upload and seen.saved >= known.saved:
        known.late = seen.late
    known.upload, known.saved = max(known.upload, seen.upload), max(known.saved, seen.saved)
