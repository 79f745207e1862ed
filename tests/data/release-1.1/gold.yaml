documents:
  mill:
    claims:
      - {id: G1, s: Oda Lunde, p: owns, o: Nes Mill}
      - {id: G2, s: Nes Mill, p: sold, o: flour, q: {amount: 30 tonnes}}
      - {id: G3, text: The wheel was damaged by a flood.}
