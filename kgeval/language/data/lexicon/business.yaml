# Companies, money, trade and projects.
relations:
  owns: {same: [possesses, proprietor of, in possession of, holds title to, landlord of, ownership of, holder of], inverse: [belongs to, property of], stated_by: [subsidiary]}
  acquired:
    same: [bought, purchased, took over, bought out, acquisition, acquisition of, completed acquisition of]
    inverse: [sold to]
    implies: [owns]
    object: thing
  sold: {same: [divested, disposed of, sold off, vendor of, markets, retails, offers], object: thing}
  rents: {same: [leases, tenant of, lessee of, occupies, occupant of], inverse: [leased to, rented to, let to]}
  shareholder of: {same: [holds stake in, stake in, holds shares in, owns shares in, owns stake in, stakeholder in, equity in], implies: [invested in]}
  invested in: {same: [investor in, investment in], stated_by: [funds]}
  funds: {same: [finances, sponsors, backs, bankrolled, pays for, provided funding for, underwrites, subsidizes, patron of, grants funds to],
    inverse: [sponsor, funding from, received funding from, grant from, funding source, raised funds from], object: thing}
  donated to: {same: [gave money to, donor to, benefactor of, endowed], implies: [funds]}
  paid: {same: [paid to, made payment to, pays], inverse: [received payment from], object: thing}
  owes: {same: [debtor of, indebted to, borrowed from], inverse: [creditor of, lent to], object: thing}
  subsidiary:
    same: [daughter company, child organization, sub organization]
    inverse: [parent company, parent organization, holding company, parent firm]
    implies: [^part of]
    stated_by: [owns, ^part of]
  unit of:
    same: [division of, department of, branch of, arm of, wing of, faculty of, school of, college of, campus of, institute of, bureau of,
      office of, committee of, brand of, imprint of, affiliate of, regiment of, laboratory of, lab of]
    implies: [^subsidiary]
  merged with: {same: [amalgamated with, combined with, merger with, united with], symmetric: true}
  merged into: {same: [absorbed by, absorbed into, folded into, integrated into], implies: [part of], stated_by: [merged with]}
  spun off from: {same: [spin off of, spinoff of, split from, separated from, broke away from, seceded from], inverse: [spun off]}
  founded: {same: [established, set up, cofounded, started, formed, instituted, launched, opened, incorporated, cofounder of, founding member of], implies: [created], stated_by: [created], object: thing}
  inception:
    same: [founded, founded in, founded on, established, established in, established on, formed in, formed on, created in, created on, set up in,
      incorporated in, incorporated on, founding date, founding year, foundation date, foundation year, establishment date, formation date,
      creation date, inception date, chartered in, instituted in, dates from, dates back to, formed, created]
    object: date
    single: true
    implies: [start date]
    stated_by: [start date, date, opening date, construction date, signing date]
  dissolution date:
    same: [dissolved, dissolved in, dissolved on, disbanded in, disbanded on, abolished in, abolished on, demolished in, demolished on, closed in, closed on,
      ceased operations in, shut down in, wound up in, defunct since, dissolved abolished or demolished, closure date, closing date, folded in, broke up in, liquidated in]
    object: date
    single: true
    implies: [end date]
    stated_by: [end date]
  formation place: {same: [founded in, formed in, established in, formation location, founding location, founding place, incorporated in, started in], object: thing, single: true, stated_by: [origin]}
  headquarters:
    same: [headquartered in, based in, based at, headquarters location, headquarters in, head office, head office in, hq, main office, registered office, seat, seated in, operates from, based out of]
    implies: [located in]
    stated_by: [located in]
    object: thing
    single: true
  operates in: {same: [active in, does business in, office in, offices in, presence in, area served, expanded to, trades in, work location]}
  operates: {stated_by: [manages], object: thing}
  makes:
    same: [manufactures, produces, fabricates, product, assembles, product or material produced, brews, make]
    implies: [created]
    stated_by: [created]
    object: thing
  supplies: {same: [sells to, feeds, delivers to, vendor to, provides to, supplier to, contractor for], inverse: [buys from, customer of, client of, sources from, purchases from, orders from, vendor]}
  provides: {same: [delivers, service, offers service], stated_by: [sold], object: thing}
  distributes: {same: [distribution of], object: thing}
  partner: {same: [partners with, partnership with, in partnership with, joint venture with, allied with, ally, alliance with, business partner], symmetric: true, stated_by: [works with]}
  competitor: {same: [competes with, rival, competes against, rivals with, opponent], symmetric: true}
  industry: {same: [sector, line of business, business sector, in industry, operates in industry]}
  listed on: {same: [stock exchange, traded on, trades on], object: thing}
  approved: {same: [authorized, signed off, signed off on, sanctioned, ratified, endorsed, accepted, cleared, agreed to, okayed], object: thing}
  rejected: {same: [refused, declined, turned down, vetoed, denied], object: thing}
  proposed: {same: [suggested, put forward, moved, tabled, recommended, introduced], object: thing}
  decided: {same: [resolved, decided on, decided to, resolved to, chose, selected, picked, opted for, adopted, decision], object: thing}
  reviewed: {same: [surveyed, audited, inspected, examined, assessed, evaluated, checked], object: thing}
  maintains: {same: [services, looks after, takes care of, keeps], object: thing}
  revenue: {same: [turnover, sales, total revenue, revenues, takings], object: number, single: true}
  profit: {same: [net income, net profit, earnings, surplus], object: number, single: true}
  gross profit: {same: [gross earnings], object: number, single: true}
  operating profit: {same: [operating income, ebit], object: number, single: true}
  loss: {same: [net loss, deficit], object: number, single: true}
  cost: {same: [costs, price, priced at, sold for, bought for, purchased for, acquired for, purchase price, fee, charge, total cost], object: number, single: true}
  budget: {same: [budgeted, budgeted at, allocated, allocation, funding], object: number, single: true}
  valuation: {same: [valued at, worth, value, market capitalization, market cap, market value], object: number, single: true}
  employee count: {same: [employees, employs, headcount, head count, staff, staff count, workforce, number of employees, number of staff, staff size, workers], object: number, single: true}
  deadline: {same: [due, due on, due by, due date, due in], object: date, single: true}
never:
  - [acquired, sold]
  - [approved, rejected, proposed]
  - [founded, acquired]
  - [owns, rents]
  - [partner, competitor]
  - [inception, dissolution date]
  - [revenue, profit, loss, cost, budget, valuation]
