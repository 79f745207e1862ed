# Identity, kinds, parts, sources and measures. docs/matching.md gives the format.
# A bare noun points at its bearer: "X owner Y" says that Y owns X. Tense, articles, "of" and "by" are
# worked out, so "owns" covers owned, ownedBy, owner, hasOwner and ownerOf.
relations:
  same as:
    same: [identical to, identical with, same person as, same entity as, same individual as, same thing as, same place as,
      same organization as, same company as, same man as, same woman as, same ship as, same event as, same object as,
      same, same person, same entity, same individual, exact match, close match, corefers with, coreferent with, identified with,
      said to be the same as, same identity as, refers to same entity as, refers to same person as,
      possibly be, may be, might be, could be, possible match, likely match, probable match]
    symmetric: true
  name:
    same: [named, called, label, full name, known as, official name, pref label, goes by, titled, entitled, title]
  alias:
    same: [also known as, aka, alternative name, alternate name, other name, alt label, also called, name variant, variant name,
      also spelled, spelled, translated as, english name, native name, local name]
    implies: [name]
  nickname: {same: [nicknamed, dubbed, sobriquet], implies: [alias]}
  pseudonym: {same: [pen name, stage name, writes as, wrote under, wrote under pseudonym, performs as], implies: [alias]}
  birth name: {same: [born as, maiden name, nee], implies: [alias]}
  abbreviation: {same: [abbreviated as, acronym, short name, abbreviated to, initialism], inverse: [stands for, short for], implies: [alias]}
  former name: {same: [formerly known as, formerly called, formerly named, previous name, old name, renamed from, original name],
    inverse: [renamed to, renamed as, renamed, new name, changed name to], implies: [alias]}
  named after: {same: [named for, namesake, eponym, named in honor of, takes name from], inverse: [gave name to]}
  type:
    same: [is, instance of, type of, kind of, kind, category, class, classified as, categorized as, identified as, entity type, example of, sort of]
    stated_by: [occupation, subclass of]
  subclass of: {same: [sub class of, subtype of, subcategory of, form of, variety of, broader, parent class, superclass]}
  part of:
    same: [component of, section of, portion of, element of, segment of, piece of, constituent of, forms part of, included in,
      contained in, chapter of, module of, belongs to, incorporated into, subset of, phase of, stage of]
    inverse: [part, includes, contains, comprises, consists of, composed of, made up of, comprised of, encompasses, incorporates, divided into]
    stated_by: [located in, member of]
  made of: {same: [made from, material, material used, built of, built from, constructed from, ingredient, made with]}
  related to: {same: [associated with, linked to, connected to, connected with, relates to, see also, related], symmetric: true}
  similar to: {same: [resembles, like, comparable to, analogous to, akin to], symmetric: true}
  different from: {same: [distinct from, differs from, not same as, not to be confused with], symmetric: true}
  about: {same: [concerns, topic, subject, main subject, deals with, regarding, focuses on, covers, discusses, theme, pertains to, addresses]}
  according to:
    same: [source, sourced from, sourced to, per, attributed to, attested by, attested in, stated in, stated by, reported by, reported in,
      recorded in, recorded by, claimed by, claimed in, asserted by, asserted in, said by, documented in, documented by, cited in,
      cited from, given in, listed in, noted in, noted by, testified by, evidence, evidenced by, supported by, derived from, taken from,
      based on, provenance, reference, described by source, primary source, on authority of, alleged by, estimated by, told by,
      confirmed by, mentioned in, attribution, source document, information source, claim source]
    inverse: [testifies to, testified that, attests to, gives, lists, made claim, made statement, evidence for, source for]
  said: {same: [remarked, uttered, commented, quote, quoted as saying, exclaimed, declared that, stated that, told reporters]}
  described as: {same: [characterized as, portrayed as, regarded as, considered, seen as, deemed, labelled as, description]}
  promised: {same: [pledged, vowed, committed to, guaranteed, made promise of]}
  requested: {same: [asked for, demanded, called for, sought, applied for, petitioned for, urged], object: thing}
  changed: {same: [altered, transformed, reshaped], implies: [affects], object: thing}
  carries: {same: [transports, cargo, conveys, hauls, laden with, loaded with], object: thing}
  taken to: {same: [transported to, brought to, carried to, conveyed to, evacuated to, rushed to], object: thing}
  contradicts: {same: [conflicts with, disagrees with, inconsistent with, disputes, at odds with, incompatible with], symmetric: true}
  uses: {same: [utilizes, makes use of, used in making, relies on, runs on, built with, built on, powered by, equipped with], inverse: [used in]}
  used for: {same: [purpose, function, use case, intended for, designed for, serves as, used as, used to, application, aims to, goal, aim, objective]}
  depends on: {same: [requires, needs, dependent on, dependency, contingent on, conditional on, prerequisite], inverse: [required for, needed for]}
  blocks: {same: [holds up, obstructs, impedes, hinders, delays]}
  status: {same: [current status, state, condition, outcome, result], single: true}
  color: {same: [colored, hue]}
  language: {same: [written in, in language, language of work or name, original language, language used, published in language], object: thing}
  speaks: {same: [speaks language, language spoken, languages spoken written or signed, fluent in], stated_by: [language]}
  official language: {implies: [language], stated_by: [speaks]}
  native language: {same: [mother tongue, first language], implies: [speaks]}
  website: {same: [official website, homepage, url, web address]}
  email: {same: [email address, e mail]}
  phone: {same: [phone number, telephone, telephone number]}
  identifier: {same: [id, code, reference number, serial number, catalog number]}
  version: {same: [version number, release version, software version]}
  height: {same: [tall, high, stands], stated_by: [elevation], object: number, single: true}
  length: {same: [long, total length], object: number, single: true}
  width: {same: [wide, breadth], object: number, single: true}
  depth: {same: [deep], object: number, single: true}
  mass: {same: [weight, weighs], object: number, single: true}
  area: {same: [surface area, total area, covers area, land area, covers], object: number, single: true}
  duration: {same: [lasted, lasted for, runtime, running time, took, time taken, term, length of time], object: number, single: true}
  capacity: {same: [seats, holds, seating capacity, maximum capacity, accommodates], object: number, single: true}
  speed: {same: [velocity, travels at], object: number, single: true}
  age: {same: [aged, years old, age in years], object: number, single: true}
never:
  - [same as, different from]
  - [same as, similar to]
  - [same as, related to]
  - [height, length, width, depth, mass]
