# Where things are.
relations:
  located in:
    same: [in, at, situated in, lies in, location, place, within, inside, found in, sited in, stands in, located on, situated on, lies on, set in place,
      housed in, located in administrative territorial entity, located in or on terrain feature, located on terrain feature, locality, site,
      contained in place, city, town, village, state, province, county, region, district, municipality, borough, parish, prefecture, installed in, hangs in, stored in, kept in]
    inverse: [contains administrative territorial entity, contains place, contains settlement, home to, houses]
    stated_by: [part of]
    object: thing
  place in:
    same: [city of, town of, village of, hamlet of, settlement of, suburb of, neighborhood of, community of, commune of, municipality of, township of,
      island of, river of, lake of, mountain of, park of, port of, street of, building of, station of, airport of, church of, museum of, hospital in,
      school in, university in, company in, club in, team in, league in, newspaper in, stadium in, castle in, palace in, bridge in, road in,
      highway in, college in, factory in, farm in, temple in, peak in, valley in, place of, country in]
    implies: [located in]
    object: thing
  subdivision of:
    same: [state of, province of, county of, region of, district of, borough of, parish of, prefecture of, territory of, canton of, oblast of,
      area of, ward in, colony of, administrative division of, administrative unit of]
    implies: [located in, part of]
    object: thing
  capital: {same: [capital city, seat of government, county seat, administrative center, administrative centre, administrative seat], inverse: [seat of], implies: [^located in, ^part of], single: true}
  country:
    same: [in country, nation, sovereign state, located in country, situated in country]
    implies: [located in]
    stated_by: [located in, part of, citizenship, applies to jurisdiction, origin, represents, operates in]
  origin country: {same: [made in, produced in, manufactured in], implies: [origin], stated_by: [origin, country, located in, citizenship, formation place], object: thing}
  continent: {same: [on continent, in continent], implies: [located in], stated_by: [located in, part of]}
  address: {same: [street address, postal address, located at address], implies: [located in]}
  near: {same: [close to, located near, nearby, in vicinity of, situated near, lies near, outside], symmetric: true}
  borders: {same: [shares border with, adjacent to, next to, adjoins, neighbor, neighbors, bordering, borders on, abuts, beside, bounded by], symmetric: true, implies: [near]}
  north of: {inverse: [south of]}
  east of: {inverse: [west of]}
  flows through: {same: [runs through, passes through, crosses, traverses, flows in, spans, drains], implies: [located in]}
  flows into: {same: [empties into, mouth, drains into, discharges into, mouth of watercourse, tributary of, feeds into, joins river]}
  rises in: {same: [river source, origin of watercourse, headwaters in, springs from], implies: [located in], object: thing}
  on water: {same: [on river, on bank of, on banks of, on shore of, on coast of, located in or next to body of water], stated_by: [located in, near]}
  connects: {same: [links, terminus, terminates at, ends at, runs to, runs between, serves]}
  twinned with: {same: [sister city, twin town, twin city, twinned administrative body], symmetric: true}
  currency: {same: [uses currency, legal tender]}
  population: {same: [inhabitants, residents, number of inhabitants, population size, home to], object: number, single: true}
  elevation: {same: [altitude, elevation above sea level, above sea level], object: number, single: true}
never:
  - [located in, near]
  - [located in, borders]
  - [flows into, rises in]
