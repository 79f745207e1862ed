# What happened, when, and who took part.
relations:
  date:
    same: [point in time, occurred on, occurred in, occurred at, happened on, happened in, took place on, took place in, held on, held in, dated,
      event date, year, time, when, on, in, occurred, fought on, fought in, timestamp]
    object: date
    single: true
  start date:
    same: [start time, started on, started in, began on, began in, commenced on, commenced in, start year, since, from, start, began, started,
      kicked off on, broke out in, broke out on, beginning, event start, active since, active from, launched on, launched in, launch date, commencement date]
    object: date
    single: true
    stated_by: [date]
  end date:
    same: [end time, ended on, ended in, finished on, finished in, concluded in, end year, until, end, ended, lasted until, ceased in, ceased on,
      event end, completed on, completed in, completion date, stopped on, stopped in, active until]
    object: date
    single: true
    stated_by: [date]
  period: {same: [during, lasted, ran, ran from, spanned, time period, active during, years active, time span, timespan, dates], object: date}
  opening date: {same: [opened, opened on, opened in, inaugurated on, inaugurated in, date of official opening, opening year], object: date, single: true, implies: [start date]}
  construction date: {same: [built, built in, built on, constructed in, erected in, construction year, completed in, completed on], object: date, single: true}
  announcement date: {same: [announced on, announced in, declared on, declared in, proclaimed on, proclaimed in, unveiled on], object: date}
  arrival date: {same: [arrived on, arrived in, landed on, landed in, reached on], object: date}
  departure date: {same: [departed on, departed in, left on, left in, sailed on, sailed in, set out on], object: date}
  visit date: {same: [visited on, visited in, met on, met in, inspected on, performed on, played on, won in, awarded in, elected in, updated on, active in, mentioned on], object: date}
  took place in:
    same: [occurred in, occurred at, happened in, happened at, held in, held at, took place at, venue, played at, fought in, fought at, staged in, broke out in, event location]
    inverse: [site of, scene of]
    implies: [located in]
    stated_by: [located in]
    object: thing
  participant in:
    same: [participated in, took part in, involved in, participant of, featured in event, engaged in event]
    inverse: [participant, involves]
    object: thing
  attended: {same: [present at, attendee of, guest at, spoke at, went to], implies: [participant in], object: thing}
  absent from: {same: [missed, sent apologies for, did not attend], inverse: [absentee]}
  conflict: {same: [fought in, fought at, fought during, served during, saw action in, veteran of, combatant in, belligerent in], implies: [participant in], stated_by: [participant in, member of, part of, leads], object: thing}
  battle of: {same: [campaign of, battle in, operation of, theatre of, round of, episode in], implies: [part of]}
  winner: {same: [champion, victor, won by], implies: [^participant in, ^award received], stated_by: [^award received]}
  organized: {same: [arranged, convened, hosted, staged, host of, called meeting], inverse: [host], object: thing}
  met: {same: [met with, encountered, meeting with], symmetric: true, object: thing}
  visited: {same: [travelled to, toured, journeyed to, trip to, called at, stopped at], object: thing}
  destination: {same: [bound for, sailed to, flew to, headed to, shipped to, sailed for, departed for, left for, arrived in, arrived at, reached, landed at], object: thing, stated_by: [visited, moved to]}
  departed from: {same: [sailed from, flew from, set out from, embarked at, shipped from, start point, departure point], implies: [left], object: thing}
  travelled on: {same: [sailed on, aboard, passenger on, travelled by, boarded, sailed aboard], object: thing}
  attacked: {same: [assaulted, raided, struck, bombed, besieged, invaded, stormed], object: thing}
  fought against: {same: [at war with, fought, battled, enemy, clashed with, fought with], symmetric: true, object: thing}
  conquered: {same: [annexed, seized, took control of, overran], object: thing}
  damaged: {same: [harmed, hit, impaired], implies: [affects], object: thing}
  destroyed: {same: [demolished, razed, wrecked, ruined, burned down, burnt down, gutted, sank], inverse: [destroyed in, lost in, burned in], implies: [damaged], object: thing}
  repaired: {same: [fixed, mended, restored, renovated, rebuilt, refurbished], object: thing}
  injured: {same: [wounded, hurt], object: thing}
  overthrew: {same: [deposed, toppled, ousted, unseated, removed from power], object: thing}
  stole: {same: [looted, plundered, embezzled, robbed], object: thing}
  stolen from: {same: [looted from, plundered from, taken by theft from], object: thing}
  rescued: {same: [saved], object: thing}
  announced: {same: [declared, proclaimed, unveiled, revealed, disclosed], object: thing}
  wrote to: {same: [sent letter to, corresponded with, emailed, addressed letter to], object: thing}
  sender: {same: [sent by], stated_by: [author]}
  recipient: {same: [addressed to, sent to, addressee, received by, delivered to]}
  death toll: {same: [deaths, number of deaths, killed, fatalities, dead, death count, claimed lives, lives lost, people killed], object: number, single: true}
  injury count: {same: [injured, injuries, number of injured, wounded, people injured], object: number, single: true}
  attendance: {same: [attendees, attended by, crowd size, turnout, number of attendees, crowd, audience, drew], object: number, single: true}
never:
  - [start date, end date]
  - [inception, end date]
  - [opening date, dissolution date]
  - [arrival date, departure date]
  - [attended, absent from]
  - [destination, departed from]
  - [sender, recipient]
  - [destroyed, repaired]
  - [death toll, injury count]
