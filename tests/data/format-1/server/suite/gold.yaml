name: harbour
documents:
  ferry:
    tier: quick
    claims:
      - {id: G1, s: Skarv, p: builtIn, o: 1974}
      - {id: G2, s: Ilse Marten, p: owns, o: Skarv}
  light:
    claims:
      - {id: G1, s: Holm Light, p: locatedIn, o: Vesk}
