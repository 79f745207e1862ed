# Fleet register, maintained by the technical department.
# Capacities are certificate maxima. The master may carry fewer in bad weather.
operator: Skerrow Sound Ferries
updated: 2026-03-25
home_port: Tolvenny
ownership: All four vessels are owned outright. None is leased or chartered.

vessels:
  - name: Marl Petrel
    type: double-ended vehicle ferry
    built: 2009
    builder: Brannoch Slip
    length_m: 54
    passengers: 250
    cars: 34
    crew: 6
    service_speed_knots: 12
    propulsion: two Halvbrek H8 diesel engines
    route: Tolvenny to Inchmarl
    passenger_lift: true
    next_dry_dock: 2026-11
    notes: >
      Main vessel on the busiest route. The lounge was rebuilt in the 2024 refit, when a lift from the car deck was added. Hose-burst valves have been approved for the ramps but are not yet fitted.

  - name: Dunna Light
    type: vehicle ferry
    built: 1994
    builder: Ostrey and Gault
    length_m: 46
    passengers: 180
    cars: 22
    crew: 6
    service_speed_knots: 10
    propulsion: two Halvbrek H6 diesel engines
    route: relief vessel and freight runs
    passenger_lift: false
    next_dry_dock: 2027-01
    notes: >
      Oldest vessel in the fleet. Covers for the other vehicle ferries when they are off service. The only vessel certified to carry fuel tankers, which travel on Wednesday freight runs closed to the public. The lounge can be reached only by stairs.

  - name: Orla Venn
    type: diesel-electric hybrid vehicle ferry
    built: 2022
    builder: Nyhamra Yard
    length_m: 61
    passengers: 300
    cars: 42
    crew: 7
    service_speed_knots: 13
    propulsion: two Halvbrek H8 generator sets and a Corvane battery
    battery_kwh: 1100
    route: Tolvenny to Averholm
    passenger_lift: true
    next_dry_dock: 2026-10
    notes: >
      Newest and largest vessel. Enters and leaves harbour on battery power and uses diesel in open water. Charges overnight at Tolvenny, as there is no charger at Averholm. Burns about 20 per cent less fuel than the Marl Petrel per mile, although the two routes are not strictly comparable.

  - name: Kestry
    type: passenger-only catamaran
    built: 2016
    builder: Nyhamra Yard
    length_m: 22
    passengers: 90
    cars: 0
    crew: 3
    service_speed_knots: 19
    propulsion: two Halvbrek H4 diesel engines driving waterjets
    route: Tolvenny to Pellick Quay
    passenger_lift: false
    next_dry_dock: 2027-02
    notes: >
      Fastest vessel in the fleet. All seating is on one deck with level access, so no lift is needed. Has racks for twelve bicycles. Does not sail when the significant wave height exceeds 1.5 metres.

routes:
  - name: Tolvenny to Inchmarl
    crossing_minutes: 30
    weekday_return_trips: 9
    notes: Sheltered for most of its length. Seldom affected by weather.
  - name: Tolvenny to Averholm
    crossing_minutes: 75
    weekday_return_trips: 3
    notes: >
      The longest and most exposed crossing. The berth at Averholm is shallow, so sailings may be retimed at low spring tides. Dredging has been discussed but is not funded.
  - name: Tolvenny to Pellick Quay
    crossing_minutes: 15
    weekday_return_trips: 11
    notes: >
      Used mostly by commuters and school pupils. No Sunday service in winter. A bus runs by the coast road when the Kestry is unavailable, because the vehicle ferries are too deep for the quay.

common_equipment:
  navigation_software: Chartwick 9.3
  defibrillator: carried on every vessel
  passenger_wifi: Orla Venn only
  catering: Staffed cafe on the Orla Venn. Vending machines on the other vehicle ferries. Nothing on the Kestry.
