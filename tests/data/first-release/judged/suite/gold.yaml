documents:
  valley:
    claims:
      - {id: G1, s: Ana Ruiz, p: stewards, o: Kiln}
      - {id: G2, s: Bo Lund, p: stewards, o: Loft}
      - {id: G3, s: Vik Dairy, p: founded by, o: Cy Berg}
      - {id: G4, s: Oda Holm, p: owns, o: Nes Mill}
      - {id: G5, s: Oda Holm, p: born in, o: Bergen}
      - {id: G6, s: Eli Moe, p: worksFor, o: Harbour Trust}
      - {id: G7, s: the board, p: approved, o: the new pier}
      - {id: G8, s: Ida Foss, p: teachesAt, o: Vik School}
      - {id: G9, s: Gus Dahl, p: mends, o: nets}
    relationships:
      - {id: R1, s: Oda Holm, p: bankrolls, o: Ferry Company}
    traps:
      - {id: F1, s: the fire, p: caused, o: the emigration}
      - {id: F2, s: the flood, p: caused, o: the strike}
