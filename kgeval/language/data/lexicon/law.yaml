# Courts, contracts and government.
relations:
  sued: {same: [filed suit against, brought action against, filed lawsuit against, brought suit against, took to court, litigated against, filed claim against, brought case against], object: thing}
  party to: {same: [party in, contracting party to], inverse: [party, parties, between], implies: [participant in]}
  plaintiff: {same: [claimant, petitioner, complainant, appellant, brought by, filed by], implies: [^party to]}
  defendant: {same: [respondent, appellee, brought against, filed against], implies: [^party to]}
  accused: {same: [blamed, made accusation against, denounced], object: thing}
  accused of: {same: [suspected of, alleged to have committed, suspect in]}
  charged with: {same: [indicted for, prosecuted for, tried for, indicted on, stood trial for], implies: [accused of]}
  convicted of: {same: [found guilty of, guilty of, convicted for, pleaded guilty to, conviction]}
  acquitted of: {same: [cleared of, found not guilty of, exonerated of]}
  committed: {same: [perpetrated, culprit of], object: thing}
  sentenced to: {same: [sentence, penalty, punishment, condemned to]}
  fined: {same: [fine, ordered to pay, fine amount], object: number}
  arrested: {same: [detained, apprehended, took into custody, captured], object: thing}
  imprisoned in: {same: [jailed in, incarcerated in, detained in, detention place, held prisoner in], object: thing}
  judge: {same: [heard by, decided by, presided over by, tried by, adjudicated by, ruled on by], inverse: [judged, judges]}
  court: {same: [heard in, tried in, filed in, decided in], object: thing}
  counsel for: {same: [lawyer for, attorney for, solicitor for, barrister for, defended, advocate for], implies: [represents], stated_by: [represents]}
  ruled for: {same: [ruled in favor of, found for, sided with]}
  ruled against: {same: [found against]}
  upheld: {same: [affirmed], object: thing}
  overturned: {same: [overruled, quashed, struck down, reversed, set aside, vacated, annulled], object: thing}
  appealed to: {object: thing}
  witnessed: {same: [witness to, witness of, saw, observed], inverse: [witness], object: thing}
  signed: {same: [signatory of, signatory to, executed contract, concluded, entered into, countersigned], implies: [party to], stated_by: [party to], object: thing}
  signing date: {same: [signed on, signed in, signed, executed on, concluded on, signature date], object: date, single: true, implies: [date]}
  contract with: {same: [contracted with, agreement with, signed agreement with, signed contract with, deal with, treaty with], symmetric: true}
  effective date: {same: [effective from, effective on, took effect on, took effect in, came into force on, came into force in, entered into force on,
    entered into force in, in force from, came into effect on, came into effect in, effective], object: date, single: true, implies: [start date], stated_by: [start date]}
  expiry date: {same: [expires on, expires in, expires, expiration date, lapses on, valid until, terminates on], object: date, single: true, implies: [end date], stated_by: [end date]}
  governed by law: {same: [governing law, subject to, under law of, applicable law], stated_by: [^governs]}
  enacted: {same: [passed, legislated, promulgated, decreed, issued decree], object: thing}
  repealed: {same: [revoked, rescinded, abolished, abrogated, cancelled, terminated], object: thing}
  amends: {same: [modifies, revises, amendment to, updates], object: thing}
  violates: {same: [breaches, infringes, contravenes, in breach of, broke]}
  complies with: {same: [conforms to, adheres to, abides by, compliant with, satisfies]}
  prohibits: {same: [bans, forbids, outlaws, bars]}
  permits: {same: [allows, licenses, entitles, enables]}
  obliged to: {same: [must, required to, obligation, shall, undertakes to, obligated to, bound to, duty]}
  supports: {same: [advocates, in favor of, champions, campaigned for, favors, proponent of]}
  opposes: {same: [against, objects to, campaigned against, resists, criticized, protested against, protested]}
  voted for: {same: [voted in favor of], implies: [supports]}
  voted against: {implies: [opposes]}
  applies to jurisdiction:
    same: [jurisdiction, jurisdiction over, applies to, applies in, in force in, authority over, law of, valid in]
    stated_by: [country, located in, leads, represents]
  governs: {same: [rules, reigns over, ruled over, controls, government of, reigned in], implies: [applies to jurisdiction], object: thing}
  head of state: {implies: [^governs, ^leads], stated_by: [^governs, ^leads]}
  monarch: {same: [king, queen, emperor, empress, sultan, tsar, pharaoh, emir, shah, sovereign, caliph, khan], implies: [head of state]}
  head of government: {implies: [^governs, ^leads], stated_by: [^governs, ^leads]}
  prime minister: {same: [premier, chancellor, first minister, chief minister, taoiseach], implies: [head of government]}
  mayor: {implies: [head of government], single: true}
  governor: {same: [viceroy, governor general], implies: [head of government]}
  official of: {same: [minister of, senator for, senator from, member of parliament for, mp for, congressman from, councillor of, legislator of, politician in], implies: [applies to jurisdiction, represents]}
  legislative body: {same: [legislature, parliament, assembly, congress, senate, lower house, upper house], implies: [^public body of]}
  public body of:
    same: [agency of, ministry of, army of, navy of, air force of, armed forces of, military of, police of, court of, cabinet of, central bank of, authority of, council of]
    implies: [applies to jurisdiction, part of]
never:
  - [plaintiff, defendant]
  - [accused of, convicted of, acquitted of]
  - [charged with, convicted of, acquitted of]
  - [accused of, committed]
  - [upheld, overturned]
  - [ruled for, ruled against]
  - [enacted, repealed]
  - [violates, complies with]
  - [prohibits, permits]
  - [supports, opposes]
  - [voted for, voted against]
  - [signing date, expiry date]
  - [effective date, expiry date]
