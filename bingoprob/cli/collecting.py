"""The command's questions about collections and banners."""

from argparse import Namespace

from bingoprob import Banner, Collection
from bingoprob.cli import output, values
from bingoprob.errors import InputError


def collect(args: Namespace) -> str:
    values.at_most_one(args, "need", "distinct")
    values.at_most_one(args, "owned", "owned_indices")
    weights = None
    if args.weights:
        weights = values.numbers(args.weights, "--weights")
    owned = args.owned or 0
    if args.owned_indices:
        owned = values.integers(args.owned_indices, "--owned-indices") or 0
    model = Collection(
        args.size,
        weights=weights,
        copies=values.count_or_list(args.copies, "--copies"),
        pack=args.pack,
        pity=values.pity(args),
        **values.given(args, "blank"),
    ).given(owned, args.points)
    if args.distinct is not None:
        return output.distribution(model.distinct(args.distinct), args)
    return output.distribution(model.draws(args.need), args)


def _rate_and_featured(args: Namespace) -> tuple[list[str], list[str]]:
    """In `--featured 1/2 0.6%` the flag takes the rate too, if nothing else gives one."""
    featured = args.featured or []
    if args.rate or args.schedule or args.preset:
        return args.rate, featured
    if len(featured) > 2:
        raise InputError("a banner needs a rate, before --featured and its list")
    return featured[1:], featured[:1]


def _one_or_list(arguments: list[str], name: str) -> str | list[str]:
    listed = values.numbers(arguments, name)
    return listed[0] if len(listed) == 1 else listed


def _banner(args: Namespace) -> Banner:
    rules = values.given(args, "soft", "step", "hard", "guarantee", "spark", "ceiling", "among")
    rate, featured = _rate_and_featured(args)
    if rate:
        rules["rate"] = _one_or_list(rate, "rate")
    if featured:
        rules["featured"] = _one_or_list(featured, "featured")
    if args.schedule:
        rules["schedule"] = values.numbers(args.schedule, "schedule")
    if args.preset is None:
        return Banner(**rules)
    if rules:
        raise InputError(
            f"a preset has its own rules: give --preset or {next(iter(rules))}, not both"
        )
    return Banner.preset(args.preset)


def banner(args: Namespace) -> str:
    values.at_most_one(args, "items", "pulls")
    model = _banner(args).given(args.since, args.guaranteed, args.misses, args.pulled)
    if args.pulls is not None:
        return output.distribution(model.items(args.pulls), args)
    return output.distribution(model.pulls(args.items or 1), args)
