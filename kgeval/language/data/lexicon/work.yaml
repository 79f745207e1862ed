# Jobs, offices, membership, learning and sport.
relations:
  affiliated with: {same: [affiliation, affiliated to, attached to], implies: [related to]}
  works for:
    same: [works at, works in, employee of, employed at, employed in, employed with, staff of, on staff of, staff member of, job at, workplace,
      position at, worker at, on payroll of, employment, serves at, work place]
    inverse: [employs, staff, personnel]
    implies: [affiliated with]
    stated_by: [joined]
    object: thing
  hired: {same: [recruited, took on], implies: [^works for], object: thing}
  post at:
    same: [engineer at, scientist at, researcher at, analyst at, developer at, designer at, nurse at, doctor at, physician at, clerk at,
      officer at, executive at, secretary of, treasurer of, cfo of, cto of, coo of, chief financial officer of, chief technology officer of,
      chief operating officer of, spokesperson for, spokesman for, spokeswoman for, reporter for, journalist at, correspondent for,
      accountant at, technician at, intern at, interned at, consultant at, curator at, librarian at, apprentice at, foreman at, vice president of]
    implies: [works for]
  teaches at: {same: [professor at, lecturer at, teacher at, faculty at, faculty member of, lectures at, instructor at], implies: [works for]}
  joined: {same: [entered, enlisted in, signed up with, admitted to], implies: [member of], object: thing}
  left: {same: [departed, departed from, withdrew from, exited, quit], object: thing}
  resigned from: {same: [stepped down from, retired from, resigned as, stepped down as], implies: [left]}
  dismissed: {same: [fired, sacked, laid off, made redundant, let go, ousted], inverse: [dismissed from, fired from], object: thing}
  occupation:
    same: [works as, profession, job, employed as, trade, career, vocation, by profession, by trade, trained as, practises as, line of work]
    stated_by: [type, position held]
  position held:
    same: [position, holds position, role, job title, title, holds title, served as, holds office, office held, post, appointed as, appointed,
      elected as, elected, became, acts as, holds role, promoted to, holds post, appointed to, crowned]
    inverse: [officeholder, office holder, incumbent]
    stated_by: [type, occupation]
    object: thing
  rank: {same: [military rank, holds rank, attained rank], stated_by: [position held], object: thing}
  leads:
    same: [heads, head of, in charge of, chief of, at head of, presides over, helms, spearheads, lead of, lead for, boss of, headed up]
    inverse: [lead, head, leadership, team lead, project lead]
    implies: [affiliated with]
    stated_by: [manages]
  manages: {same: [runs, ran, run, administers, oversees, responsible for, coordinates, superintends, director manager], stated_by: [leads], implies: [affiliated with]}
  director of: {same: [managing director of, executive director of, director general of, general manager of], implies: [leads, works for], stated_by: [directed]}
  chief executive: {same: [ceo, chief executive officer], implies: [^leads, ^works for, ^manages], single: true}
  chair:
    same: [chairperson, chairman, chairwoman, chaired by, board chair, presiding officer, speaker]
    inverse: [chairs]
    implies: [^leads, ^member of]
    stated_by: [^leads]
  president: {implies: [^leads]}
  principal of: {same: [dean of, rector of, headmaster of, headmistress of, vice chancellor of, provost of], implies: [leads, works for]}
  commands: {same: [commander of, general of, commanding officer of, admiral of], implies: [leads, member of]}
  reports to: {same: [answers to, subordinate to, works under, supervised by, line manager, boss, direct report of], inverse: [direct reports], stated_by: [^manages]}
  works with: {same: [collaborates with, colleague, coworker, co worker, cooperates with, collaborator, teamed up with], symmetric: true}
  works on: {same: [contributes to, assigned to, involved with, engaged in, contributor to], inverse: [assignee], implies: [participant in]}
  advises: {same: [advisor to, adviser to, counsels, consults for, consultant to]}
  member of:
    same: [belongs to, membership, sits on, serves on, serves in, served with, fellow of, elected to, inducted into, member state of, holds membership in]
    implies: [affiliated with]
    stated_by: [part of]
  board member of: {same: [on board of, sits on board of, serves on board of, trustee of], implies: [member of]}
  plays in band: {same: [singer of, vocalist of, guitarist of, drummer of, bassist of, keyboardist of, frontman of, sings in, sings with, band member of], implies: [member of]}
  political party: {same: [party, member of political party, party affiliation, political affiliation, politician of, stood for party], implies: [member of], stated_by: [member of, leads, represents]}
  military branch: {same: [service branch, branch of service, soldier in, officer in, commissioned in], implies: [member of], stated_by: [member of]}
  succeeded:
    same: [follows, comes after, successor to, took over from, succeeds, next after, previous, predecessor, preceded by, sequel to, follow up to, after]
    inverse: [successor, next, before, prequel to, gave way to, follow up]
    stated_by: [replaces]
    object: thing
  replaces: {same: [supersedes, supplants, took place of, replacement for, substitutes for, obsoletes], stated_by: [succeeded]}
  educated at:
    same: [studied at, attended, student at, alma mater, alumnus of, alumna of, alumni of, enrolled at, trained at, went to school at, schooled at,
      pupil at, education, matriculated at, read at, studied in]
    object: thing
  graduated from: {same: [graduate of, degree from, earned degree from, received degree from, earned degree at, doctorate from, phd from], implies: [educated at], stated_by: [educated at]}
  degree: {same: [academic degree, earned degree, holds degree, graduated with, qualification, received degree]}
  studies: {same: [majored in, major, degree in, academic major, researches, investigates, research area, research field, field, work field,
    specializes in, specialty, speciality, expert in, expertise, discipline, research interest]}
  student of: {same: [studied under, pupil of, taught by, apprenticed to, disciple of, trained under, trained by, mentored by, protege of, tutored by, learned from, studied with]}
  doctoral advisor: {same: [thesis advisor, phd advisor, doctoral supervisor, thesis supervisor, phd supervisor, doctoral student of], implies: [student of]}
  teaches: {same: [lectures on, teaches subject]}
  award received:
    same: [won, award, awarded, received, recipient of, honored with, prize, laureate of, decorated with, earned, granted award, presented with, awarded with]
    inverse: [awarded to, given to, conferred on]
    object: thing
  nominated for: {same: [nominee for, shortlisted for, finalist for, nomination]}
  known for: {same: [famous for, noted for, renowned for, notable for, celebrated for, remembered for]}
  plays for:
    same: [member of sports team, team, club, plays with, signed for, signed with, signed by, drafted by, traded to, loaned to, on loan to,
      on roster of, debuted for, capped for, competes for, races for, drives for, rides for, appeared for, scored for, player of, sports team]
    implies: [member of]
    stated_by: [member of, represents, moved to]
  captain: {same: [skipper], inverse: [captains, captained, skippered], implies: [^plays for, ^leads]}
  coach: {same: [head coach, trainer, coached by], inverse: [coaches, coached], stated_by: [^manages], implies: [^affiliated with]}
  competes in: {same: [plays in, races in, contested, competed at, contestant in, competitor in, qualified for], implies: [participant in], object: thing}
  league: {same: [in league, division, plays in league, competes in league, promoted to league], implies: [competes in], stated_by: [competes in, member of, part of]}
  sport: {same: [plays sport, competes in sport], stated_by: [plays]}
  plays: {same: [plays instrument, instrument], object: thing}
  playing position: {same: [plays as, plays position, position played on team], stated_by: [position held, plays]}
  home venue: {same: [home ground, home stadium, plays home games at, home arena, stadium], stated_by: [competes in]}
  defeated: {same: [beat, won against, won over, overcame, vanquished, triumphed over], inverse: [lost to, lost against]}
  represents: {same: [representative of, delegate of, ambassador of, speaks for, acts for, on behalf of, envoy of]}
  salary: {same: [earns, wage, pay, income, compensation, paid], object: number, single: true}
never:
  - [joined, left]
  - [hired, dismissed]
  - [works for, left]
  - [works for, owns]
  - [works for, founded]
  - [award received, nominated for]
