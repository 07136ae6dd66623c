"""Each channel's fuel and unit: from its file, from the options, or else asked."""

from collections import defaultdict
from dataclasses import replace
from itertools import product

import numpy as np

from core.ingest.meters.channel import NOT_IMPORTED, Channel, Origin
from core.ingest.meters.claims import claim_of, fuel_hinted, unit_of
from core.ingest.meters.directory import Directory
from core.ingest.meters.options import UNITS, MeterOptions
from core.ingest.options import Choice, Question
from core.ingest.report import Report
from core.meters.fuels import (
    COOLING,
    ELECTRICITY,
    FED_IN,
    FUELS,
    GAS,
    GENERATED,
    HEAT,
    KWH_PER_M3,
    OIL,
    WATER,
)

_LEFT_OUT = {"ignore": "Leave it out"}
_USUAL_UNITS = {
    GAS: ("m3", "kWh", "therms", "ccf", "kBtu", "MJ"),
    OIL: ("litres", "gallons", "kWh", "kBtu"),
    WATER: ("m3", "litres", "gallons", "kgal", "ccf"),
    ELECTRICITY: ("kWh", "kW", "Wh", "W", "MWh", "kBtu"),
}
_OTHER_UNITS = ("kWh", "MWh", "GJ", "kBtu", "MMBtu", "kW")
_OF_LIQUIDS = ("litres", "kL", "megalitres", "gallons", "kgal", "imperial gallons")
_OF_GAS = ("therms",)


class Services:
    """Settles the channels of one table. With one file, an option also overrules what that says."""

    def __init__(
        self, options: MeterOptions, report: Report, directory: Directory, is_only_file: bool
    ) -> None:
        self.options = options
        self.report = report
        self.directory = directory
        self.is_only_file = is_only_file

    def settle(self, channels: list[Channel]) -> list[Channel]:
        for channel in (channel for channel in channels if channel.claim.not_energy):
            self._leave_out(channel, "Its label or its unit names something other than energy.")
        energy = _with_gas_by_volume([channel for channel in channels if not channel.claim.not_energy])
        fuels = {channel.claim.fuel for channel in energy}
        fuelled = [found for c in energy if (found := self._with_fuel(c, is_sole=len(fuels) == 1))]
        fuels = {channel.claim.fuel or ELECTRICITY for channel in fuelled}
        leading = min(map(str, fuels), key=FUELS.index, default=ELECTRICITY)
        is_sole = len({channel.claim.unit for channel in fuelled}) == 1
        is_mixed = len({channel.claim.says_power for channel in fuelled}) > 1
        stating = {c.claim.fuel or ELECTRICITY for c in fuelled if c.claim.unit}
        return [found for c in fuelled if (found := self._with_unit(c, leading, is_sole, is_mixed, stating))]

    def _with_fuel(self, channel: Channel, *, is_sole: bool) -> Channel | None:
        claim = channel.claim
        given = self.options.fuel
        unit = claim.unit or UNITS.get(self.options.unit or "")
        is_volume = bool(unit and unit.quantity == "volume")
        fuel = claim.fuel
        if given and (not fuel or (is_sole and self.is_only_file)):
            if fuel not in (None, given):
                self.report.note(f"The file says {fuel}; it was read as {given}, as asked.")
            fuel = given
        elif channel.unknown_fuel:
            cause = f"“{channel.unknown_fuel}” is no fuel that is known."
            fuel = self._ask_fuel(channel, channel.unknown_fuel, cause, FUELS, None)
        elif claim.doubts_fuel and not is_volume and not (unit and unit.name in _OF_GAS):
            cause = f"“{channel.origin.meter}” may be a gas meter, or only be named after gas."
            fuel = self._ask_fuel(channel, channel.origin.meter, cause, (GAS, ELECTRICITY), GAS)
        elif not fuel:
            fuel = self.directory.listed_fuel(channel.origin.meter, any_stored=is_volume or not unit)
            fuel = fuel or (None if is_volume else self._hinted_fuel(channel))
        if not fuel and unit and unit.name in _OF_GAS:
            fuel = GAS
        elif not fuel and is_volume:
            likely = WATER if unit and unit.name in _OF_LIQUIDS else GAS
            cause = f"“{channel.label}” is a volume, and nothing says of what."
            fuel = self._ask_fuel(channel, channel.label, cause, (GAS, WATER, OIL), likely)
        if fuel in _LEFT_OUT:
            self._leave_out(channel, "Left out, as asked.")
            return None
        return replace(channel, claim=replace(claim, fuel=fuel))

    def _hinted_fuel(self, channel: Channel) -> str | None:
        """Asked once for all of a file's meters that hint at it."""
        meter = channel.origin.meter
        hint = fuel_hinted(channel.label) or (channel.origin.key and fuel_hinted(meter))
        hint = hint or (HEAT if channel.claim.is_thermal else None)
        if not hint or channel.claim.direction in (FED_IN, GENERATED):
            return None
        if meter in self.directory.held:
            return self.directory.listed_fuel(meter, any_stored=True)
        hint = HEAT if hint == WATER and channel.claim.unit else hint
        cause = f"Meters such as “{meter}” may measure {hint}, or the electricity or gas that is used for it."
        fuels = (hint, HEAT, COOLING, ELECTRICITY, GAS)
        return self._ask_fuel(channel, f"{hint} meters", cause, fuels, hint)

    def _ask_fuel(
        self, channel: Channel, about: str, cause: str, fuels: tuple[str, ...], likely: str | None
    ) -> str:
        choices = {fuel: fuel.capitalize() for fuel in fuels} | _LEFT_OUT
        return self.options.ask(f"fuel of {about}", cause, choices, likely=likely, file=channel.origin.file)

    def _with_unit(
        self, channel: Channel, leading: str, is_sole: bool, is_mixed: bool, stating: set[str]
    ) -> Channel | None:
        """`is_mixed`: the table names both power and other things, which one unit cannot serve.

        `stating`: the fuels of which some column states its unit.
        """
        fuel = channel.claim.fuel or ELECTRICITY
        stated = channel.claim.unit
        name = stated.name if stated else None
        if self.options.unit and (channel.unknown_unit or (fuel == leading and (is_sole or not stated))):
            name = self.options.unit
            if stated and stated.name != name:
                self.report.note(f"The file says {stated.name}; it was read as {name}, as asked.")
        if name and not stated and is_mixed and channel.claim.says_power and UNITS[name].quantity == "energy":
            name = self._ask_unit(channel, fuel, is_leading=False)
        if stated and self.options.unit not in (None, name) and fuel == leading and _may_be_a_name(channel):
            name = None
        if name is None:
            # Beside columns that state their unit, one that does not may hold anything.
            name = self._ask_unit(channel, fuel, is_leading=fuel == leading and fuel not in stating)
        if name in _LEFT_OUT:
            self._leave_out(channel, "Left out, as asked.")
            return None
        unit = UNITS[name]
        if fuel not in KWH_PER_M3 and (unit.quantity == "volume") != (fuel == WATER):
            self._leave_out(channel, f"{fuel.capitalize()} is not counted in {name}.")
            return None
        return replace(channel, claim=replace(channel.claim, unit=unit))

    def _ask_unit(self, channel: Channel, fuel: str, *, is_leading: bool) -> str:
        usual = _USUAL_UNITS.get(fuel, _OTHER_UNITS)
        file = channel.origin.file
        written = channel.unknown_unit
        is_in_name = channel.origin.key and (
            claim_of(channel.origin.meter).says_power or _may_be_a_name(channel)
        )
        about = channel.origin.meter if is_in_name else channel.label
        cause = f"It does not say in which unit “{about}” is."
        likely = "kW" if channel.claim.says_power and "kW" in usual else usual[0]
        if written:
            cause = f"“{written}” is no unit that is known."
        elif is_leading:
            choices = [Choice(name, {"unit": name}, name == likely) for name in usual]
            raise Question(cause, "unit", choices=choices, file=file)
        offered = {name: name for name in usual} | _LEFT_OUT
        topic = f"unit of {fuel} in {written}" if written else f"unit of {about}"
        return self.options.ask(topic, cause, offered, likely=None if written else likely, file=file)

    def _leave_out(self, channel: Channel, evidence: str) -> None:
        self.report.account(channel.origin.file, channel.label, NOT_IMPORTED, evidence, len(channel.values))


def _may_be_a_name(channel: Channel) -> bool:
    """Whether its unit is only a word in its meter's name, as in James Watt."""
    name = channel.origin.meter
    return bool(channel.origin.key and unit_of(name) and not set("([") & set(name))


def _with_gas_by_volume(channels: list[Channel]) -> list[Channel]:
    """Energy that is a volume's times the calorific value of gas is that gas again."""
    meters: dict[Origin, dict[str, list[Channel]]] = defaultdict(lambda: defaultdict(list))
    for channel in channels:
        # Water that cools by 9 K gives as much heat as the same volume of gas.
        if channel.claim.unit and channel.claim.fuel in (None, GAS) and not channel.claim.is_thermal:
            meters[channel.origin][channel.claim.unit.quantity].append(channel)
    pairs = (pair for own in meters.values() for pair in product(own["volume"], own["energy"]))
    gas = {id(channel) for pair in pairs if _is_same_gas(*pair) for channel in pair}
    return [replace(c, claim=replace(c.claim, fuel=GAS)) if id(c) in gas else c for c in channels]


def _is_same_gas(volume: Channel, energy: Channel) -> bool:
    if len(volume.values) != len(energy.values):
        return False
    m3, kwh = (
        channel.values * UNITS[channel.claim.unit.name].factor
        for channel in (volume, energy)
        if channel.claim.unit
    )
    ratios = kwh[m3 > 0] / m3[m3 > 0]
    return bool(len(ratios) and (np.abs(ratios / KWH_PER_M3[GAS] - 1) < 0.2).mean() > 0.8)
