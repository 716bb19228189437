"""Tray rules: three cars of a colour match, or else passengers fill the parked vehicles."""

from typing import NamedTuple

from gameplay.arrow_pick.level import Level

MATCH_SIZE = 3


class Vehicle(NamedTuple):
    """A path that is parked in the tray of a level with passengers."""

    path: int
    color: str
    free_seats: int
    bay: int  # the lowest index that was vacant on arrival; unlike its slot, it never changes


class Boarding(NamedTuple):
    """Consecutive passengers who board one vehicle."""

    vehicle: Vehicle  # after they have boarded; with no `free_seats`, it departs
    passenger_count: int


class Parking(NamedTuple):
    slot: int  # the index at which the car was inserted
    matched: bool  # whether a triple was removed, or a full vehicle departed
    tray: tuple[str, ...]  # after any match or departure
    # The remaining fields apply only with passengers.
    arrival: Vehicle | None = None  # the new vehicle, before any passenger boards
    boardings: tuple[Boarding, ...] = ()  # in order
    vehicles: tuple[Vehicle, ...] = ()  # one for each colour in `tray`


def park_car(tray: tuple[str, ...], color: str) -> Parking:
    """Insert a car after the last one of `color`, or at the end, and remove a complete triple."""
    count = tray.count(color)
    slot = tray.index(color) + count if count else len(tray)
    if count + 1 == MATCH_SIZE:
        return Parking(slot, True, tray[: slot - count] + tray[slot:])
    return Parking(slot, False, tray[:slot] + (color,) + tray[slot:])


def park_vehicle(
    level: Level, vehicles: tuple[Vehicle, ...], boarded_count: int, path: int, color: str
) -> Parking:
    """Park `path` after `vehicles`, and board passengers from queue index `boarded_count`."""
    queue, bays = level.passengers or (), [vehicle.bay for vehicle in vehicles]
    bay = min([bay for bay in range(len(bays) + 1) if bay not in bays])
    arrival = Vehicle(path, color, level.paths[path].seats, bay)
    parked, boardings = list(vehicles + (arrival,)), []
    colors = [vehicle.color for vehicle in parked]
    while boarded_count < len(queue) and queue[boarded_count] in colors:
        slot, count = colors.index(queue[boarded_count]), 0
        for passenger in queue[boarded_count : boarded_count + parked[slot].free_seats]:
            if passenger != colors[slot]:
                break
            count += 1
        boarded_count += count
        parked[slot] = parked[slot]._replace(free_seats=parked[slot].free_seats - count)
        boardings.append(Boarding(parked[slot], count))
        if not parked[slot].free_seats:
            del parked[slot], colors[slot]
    has_departure = len(parked) <= len(vehicles)
    return Parking(
        len(vehicles), has_departure, tuple(colors), arrival, tuple(boardings), tuple(parked)
    )
