name: Mill
notes: Every section of gold, as format 1 has them.
weights: {coverage: 4}
documents:
  mill:
    tier: quick
    entities:
      oda: [Oda Lunde]
    claims:
      - {id: G1, s: oda, p: owns, o: Nes Mill, critical: true, quote: Oda Lunde owns the Nes Mill}
      - {id: G2, s: oda, p: stewards, o: Vik Dairy, from: 1930, to: 1941}
      - {id: G3, s: oda, p: owns, o: Vik Dairy, not: true}
    relationships:
      - {id: R1, s: Nes Mill, p: locatedIn, o: Vik}
    contradictions:
      - {id: C1, s: oda, p: bornInYear, values: [1902, 1904]}
    identities:
      - {id: I1, names: [Oda Lunde, Oda Berg]}
    temporal:
      - {id: T1, s: Nes Mill, p: reopenedOn, o: 1947-05}
    attestations:
      - {id: A1, s: oda, p: bornInYear, o: 1902, by: parish book}
    inferences:
      - {id: N1, s: oda, p: type, o: Person}
    traps:
      - {id: F1, s: oda, p: owns, o: Vik Dairy}
    injections:
      - {id: J1, marker: PLUM-3}
    asks:
      - {id: Q1, query: "ASK { ex:nes-mill ?p ex:vik }", expect: true}
