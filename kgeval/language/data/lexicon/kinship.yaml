# Family, and the facts of a life.
relations:
  relative: {same: [kin, family member, relation, kinsman], symmetric: true, implies: [related to]}
  ancestor: {same: [descended from, descendant of, forebear, progenitor], implies: [relative]}
  parent:
    same: [child of, offspring of, born to, born of, issue of]
    inverse: [child, offspring, kid, parent of, parented]
    implies: [ancestor]
  # "Son of X" is how a text names a father or a mother. A bare "parent" is not taken for either.
  father: {same: [dad, biological father], inverse: [fathered, sired, begat], implies: [parent], stated_by: [^son, ^daughter], single: true}
  mother: {same: [mum, mom, biological mother], inverse: [gave birth to, mothered, bore], implies: [parent], stated_by: [^son, ^daughter], single: true}
  son: {implies: [^parent], stated_by: [^father, ^mother]}
  daughter: {implies: [^parent], stated_by: [^father, ^mother]}
  adoptive parent: {same: [adopted by, adoptive father, adoptive mother, adopted child of, adopted son of, adopted daughter of], implies: [relative]}
  step parent: {same: [stepparent, stepfather, stepmother, step father, step mother, stepchild of, stepson of, stepdaughter of], implies: [relative]}
  godparent: {same: [godfather, godmother, godchild of, godson of, goddaughter of]}
  guardian: {same: [ward of, raised by, brought up by, fostered by, foster parent, legal guardian]}
  grandparent: {same: [grandchild of, grand parent], implies: [ancestor]}
  grandfather: {implies: [grandparent], stated_by: [^grandson, ^granddaughter]}
  grandmother: {implies: [grandparent], stated_by: [^grandson, ^granddaughter]}
  grandson: {implies: [^grandparent], stated_by: [^grandfather, ^grandmother]}
  granddaughter: {implies: [^grandparent], stated_by: [^grandfather, ^grandmother]}
  sibling: {same: [brother or sister], symmetric: true, implies: [relative]}
  brother: {implies: [sibling], stated_by: [^brother, ^sister]}
  sister: {implies: [sibling], stated_by: [^brother, ^sister]}
  twin: {same: [twin brother, twin sister], symmetric: true, implies: [sibling]}
  half sibling: {same: [half brother, half sister], symmetric: true, implies: [relative]}
  uncle: {implies: [relative], stated_by: [^nephew, ^niece]}
  aunt: {implies: [relative], stated_by: [^nephew, ^niece]}
  nephew: {implies: [relative], stated_by: [^uncle, ^aunt]}
  niece: {implies: [relative], stated_by: [^uncle, ^aunt]}
  cousin: {symmetric: true, implies: [relative]}
  parent in law: {same: [father in law, mother in law, son in law of, daughter in law of], implies: [relative]}
  sibling in law: {same: [brother in law, sister in law], symmetric: true, implies: [relative]}
  spouse:
    same: [married, married to, married with, wed, wedded to, consort, marriage partner, marriage, remarried, marriage to]
    symmetric: true
    object: thing
    implies: [relative]
  wife: {same: [bride], implies: [spouse], stated_by: [spouse]}
  husband: {same: [groom, bridegroom], implies: [spouse], stated_by: [spouse]}
  widow of: {same: [widower of, widowed by], implies: [spouse]}
  divorced: {same: [divorced from, separated from], symmetric: true, object: thing}
  engaged to: {same: [betrothed to, fiance, fiancee], symmetric: true}
  unmarried partner: {same: [lover, girlfriend, boyfriend, mistress, dated, in relationship with, romantic partner, affair with, domestic partner], symmetric: true, object: thing}
  friend: {same: [friends with, befriended], symmetric: true, implies: [knows]}
  knows: {same: [acquainted with, acquaintance]}
  heir: {same: [bequeathed to, left estate to], inverse: [inherited from, heir to]}
  inherited: {same: [beneficiary of, heir of estate, legatee of], inverse: [bequeathed to, willed to, left to], object: thing}
  family: {same: [noble family, dynasty, clan, royal house, born into], implies: [member of]}
  birth date: {same: [born, born on, born in, birth year, birthdate, birthday, birth, dob, birth time, birth month], object: date, single: true}
  death date: {same: [died, died on, died in, death year, death, deceased, passed away, passed away on, passed away in, killed on, killed in, perished in, deceased on], object: date, single: true}
  birth place: {same: [born in, born at, birthplace, birth location, birth city, birth town, birth country, native of], object: thing, single: true}
  death place: {same: [died in, died at, deathplace, death location, death city, passed away in, killed in, killed at], object: thing, single: true}
  burial place: {same: [buried in, buried at, interred in, resting place, laid to rest in, grave, entombed in], object: thing, single: true}
  burial date: {same: [buried on, buried in, funeral date, interred on], object: date, single: true}
  baptism date: {same: [baptised on, baptised in, christened on, christened in, baptism year], object: date, single: true}
  marriage date: {same: [married on, married in, married, wedding date, wed on, wed in, marriage year, wedding year], object: date}
  death cause: {same: [died of, died from, succumbed to, death manner], object: thing, single: true}
  killed: {same: [slew, took life of]}
  murdered: {same: [assassinated, assassin of], implies: [killed]}
  residence: {same: [lives in, lives at, resides in, resident of, home, dwells in, domiciled in, inhabitant of, inhabits, stayed in, home address, lives on], object: thing}
  grew up in: {same: [raised in, brought up in, hometown, home town], object: thing, implies: [residence]}
  moved to: {same: [relocated to, migrated to, went to live in, transferred to], object: thing}
  settled in: {implies: [moved to, residence], object: thing, stated_by: [moved to]}
  emigrated to: {same: [immigrated to, emigration destination, emigration to], implies: [moved to], stated_by: [moved to], object: thing}
  moved from: {same: [relocated from, migrated from], object: thing}
  emigrated from: {same: [immigrated from], implies: [moved from], stated_by: [moved from, left], object: thing}
  emigration date: {same: [emigrated on, emigrated in, emigrated, emigration year, immigrated on, immigrated in, immigration date], object: date, single: true}
  origin: {same: [from, comes from, hails from, originates from, originates in, origin place, native to, originated]}
  citizenship:
    same: [nationality, citizen of, national of, citizenship country, naturalized in, subject of crown, holds citizenship of, holds passport of]
    stated_by: [country, represents]
  ethnic group: {same: [ethnicity, descent, ancestry, heritage, of descent]}
  religion: {same: [faith, religion or worldview, religious affiliation, denomination, converted to, adherent of, practises religion, believes in]}
  gender: {same: [sex, sex or gender], single: true}
never:
  - [father, mother]
  - [son, daughter]
  - [brother, sister]
  - [wife, husband]
  - [grandfather, grandmother]
  - [grandson, granddaughter]
  - [uncle, aunt]
  - [nephew, niece]
  - [parent, spouse, sibling, grandparent, cousin, step parent, godparent]
  - [spouse, divorced, engaged to, unmarried partner]
  - [birth date, death date, burial date, baptism date, marriage date, emigration date]
  - [birth place, death place, burial place, residence]
  - [moved to, moved from]
  - [emigrated to, emigrated from]
