# Causes, research, medicine and nature.
relations:
  affects: {same: [influences, impacts, effect on, impact on, modulates, regulates, acts on, influence on, alters, inspired, shaped]}
  contributed to: {same: [factor in, contributing factor to, played part in, risk factor for], implies: [affects]}
  caused:
    same: [led to, resulted in, brought about, triggered, gave rise to, induced, provoked, prompted, sparked, cause of, reason for, effect,
      consequence, precipitated, drove, forced, motivated, elicits, responsible for causing, responsible for, to blame for]
    inverse: [cause, due to, because of, result of, resulted from, stems from, owing to, arose from, reason, because, attributable to, blamed on]
    implies: [contributed to]
    object: thing
  prevents: {same: [averts, protects against, stops, guards against, precludes], implies: [affects]}
  increases: {same: [raises, boosts, elevates, enhances, upregulates, amplifies, improves], implies: [affects], object: thing}
  decreases: {same: [reduces, lowers, diminishes, downregulates, lessens, cuts, attenuates], implies: [affects], object: thing}
  inhibits: {same: [suppresses, antagonist of, represses, inactivates, deactivates], implies: [affects], stated_by: [blocks]}
  activates: {same: [stimulates, agonist of, promotes], implies: [affects]}
  correlates with: {same: [correlation with, co occurs with, coincides with], symmetric: true, implies: [related to]}
  interacts with: {same: [reacts with, binds, binds to, binds with, physically interacts with], symmetric: true}
  catalyzes: {same: [catalyses, catalyst for]}
  encodes: {same: [codes for]}
  expressed in: {object: thing}
  treats: {same: [cures, treatment for, therapy for, indicated for, used to treat, prescribed for, remedy for, medical condition treated, effective against, relieves],
    inverse: [patient of, treated with, treatment, drug used for treatment]}
  medical condition: {same: [diagnosed with, suffers from, diagnosis, afflicted with, ill with, disease, contracted, infected with, illness]}
  symptom: {same: [presents with, symptoms and signs, manifests as, sign]}
  side effect: {same: [adverse effect, adverse event, adverse reaction], implies: [caused]}
  takes drug: {same: [prescribed, medication, administered, dosed with, given drug], inverse: [administered to], object: thing}
  dose: {same: [dosage, dosed at, administered at], object: number, single: true}
  discovered: {same: [found, recovered, identified, detected, first described, isolated, uncovered, discoverer or inventor of], object: thing, stated_by: [invented]}
  invented: {same: [devised, pioneered, patented, originator of, conceived], implies: [created], stated_by: [created], object: thing}
  discovery date: {same: [discovered in, discovered on, found in, found on, identified in, invented in, time of discovery or invention, discovery year], object: date, single: true}
  synthesized: {same: [prepared], implies: [created], object: thing}
  measured: {same: [quantified, assayed, gauged], object: thing}
  tested: {same: [trialled, tried, experimented on, tested on], object: thing}
  conducted: {same: [carried out, ran, undertook, executed, did, performed experiment], object: thing}
  method: {same: [uses method, protocol, technique, procedure, follows protocol, methodology, measured with], implies: [uses]}
  confirms: {same: [verifies, corroborates, validates, replicates, proves, demonstrates, reproduces], implies: [supports]}
  refutes: {same: [disproves, falsifies, rebuts, debunks], implies: [contradicts]}
  cites: {same: [references, refers to, quotes, cites work], object: thing}
  formula: {same: [chemical formula, molecular formula], single: true}
  soluble in: {same: [dissolves in], object: thing}
  parent taxon: {same: [species of, genus, in genus, in family, belongs to genus, belongs to family, subspecies of, higher taxon], inverse: [species], stated_by: [member of, part of, subclass of]}
  habitat: {same: [found in, endemic to, occurs in, distribution, range, grows in], object: thing, stated_by: [located in, origin, residence]}
  eats: {same: [feeds on, preys on, diet, predator of, consumes], inverse: [prey of]}
  orbits: {same: [revolves around, satellite of, moon of, parent astronomical body]}
  melting point: {same: [melts at, melting temperature, mp], object: number, single: true}
  boiling point: {same: [boils at, boiling temperature, bp], object: number, single: true}
  temperature: {same: [heated to, temp, incubated at, held at temperature], object: number}
  yield: {same: [yields, percent yield, gave yield], object: number, single: true}
  molar mass: {same: [molecular weight, molecular mass], object: number, single: true}
  sample size: {same: [participants, enrolled, number of participants, participant count, subjects, n, cohort size], object: number, single: true}
never:
  - [increases, decreases]
  - [inhibits, activates]
  - [caused, prevents, treats, correlates with]
  - [caused, succeeded]
  - [confirms, refutes]
  - [melting point, boiling point]
