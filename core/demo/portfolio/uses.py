"""The simulated use types: when each is busy, and how much power it draws."""

from dataclasses import dataclass

# A spell of activity: first hour, last hour (past 24 runs into the morning), strength from 0 to 1.
Spell = tuple[float, float, float]
# A yearly break, as first and last day of the year.
Break = tuple[int, int]

CHRISTMAS: tuple[Break, ...] = ((359, 366),)
SCHOOL_BREAKS: tuple[Break, ...] = ((1, 5), (48, 52), (104, 115), (185, 236), (300, 304), (356, 366))
UNIVERSITY_BREAKS: tuple[Break, ...] = ((1, 10), (170, 240), (354, 366))


@dataclass(frozen=True)
class Use:
    """A use type. Powers are in W/m²; heating and cooling in W/m² per °C."""

    name: str
    industry: str
    share: float
    nouns: str
    area_m2: float
    idle: float
    busy: float
    heating: float
    cooling: float
    workday: tuple[Spell, ...]
    rest_day: tuple[Spell, ...] = ()
    breaks: tuple[Break, ...] = ()
    activity_in_breaks: float = 0.0
    noise: float = 0.04


USES = (
    Use("Office", "Commercial", 0.26, "House, Tower, Plaza, Exchange, Works", 7000,
        idle=7, busy=15, heating=0.22, cooling=0.55, workday=((7.5, 18.5, 1),),
        breaks=CHRISTMAS, activity_in_breaks=0.25),
    Use("School", "Education", 0.15, "Primary School, Academy, High School", 4500,
        idle=3, busy=14, heating=0.2, cooling=0.35, workday=((7, 15.5, 1), (15.5, 17.5, 0.3)),
        breaks=SCHOOL_BREAKS, activity_in_breaks=0.08),
    Use("University teaching", "Education", 0.07, "Lecture Hall, Library, Faculty", 8000,
        idle=7, busy=11, heating=0.2, cooling=0.5, workday=((8, 18, 1), (18, 21.5, 0.6)),
        rest_day=((10, 17, 0.15),), breaks=UNIVERSITY_BREAKS, activity_in_breaks=0.5),
    Use("Laboratory", "Education", 0.06, "Laboratory, Research Centre", 6000,
        idle=24, busy=13, heating=0.25, cooling=0.8, workday=((8, 19, 1),),
        rest_day=((10, 17, 0.1),), breaks=CHRISTMAS, activity_in_breaks=0.3, noise=0.025),
    Use("Retail", "Commercial", 0.09, "Market, Store, Arcade", 2500,
        idle=11, busy=24, heating=0.2, cooling=0.8, workday=((8.5, 21, 1),),
        rest_day=((9, 20, 1),)),
    Use("Hotel", "Hospitality", 0.05, "Hotel, Inn", 6500,
        idle=12, busy=11, heating=0.3, cooling=0.6,
        workday=((6, 10, 0.8), (10, 17, 0.4), (17, 23.5, 1)),
        rest_day=((7, 11, 0.9), (11, 17, 0.5), (17, 24.5, 1))),
    Use("Car park", "Transport", 0.04, "Car Park, Park and Ride", 9000,
        idle=0.9, busy=2.2, heating=0, cooling=0, workday=((18.5, 30.5, 1),),
        rest_day=((18.5, 30.5, 1),)),
    Use("Student residence", "Residential", 0.08, "Hall, Student Village", 5000,
        idle=5, busy=6, heating=0.2, cooling=0.25,
        workday=((7, 17, 0.45), (17, 25, 1)), rest_day=((10, 17, 0.6), (17, 26, 0.9)),
        breaks=UNIVERSITY_BREAKS, activity_in_breaks=0.3, noise=0.06),
    Use("Home", "Residential", 0.2, "Cottage, Villa, Townhouse, Lodge", 120,
        idle=1.7, busy=6, heating=0.16, cooling=0.3,
        workday=((6.5, 8.5, 0.6), (8.5, 17, 0.12), (17, 23, 1)),
        rest_day=((8.5, 14, 0.7), (14, 17, 0.4), (17, 23, 0.85)), noise=0.35),
)  # fmt: skip
