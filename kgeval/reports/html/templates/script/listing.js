// The page's data, as entries.py describes it, with the links between its parts. Each entry gets an `id`.

const listing = JSON.parse(byId("listing").textContent);
const documentNamed = new Map(listing.documents.map((each) => [each.name, each]));
const listedClaims = listing.claims.filter((claim) => !claim.label);

for (const each of listing.documents) Object.assign(each, { claims: [], faultCount: 0 });

for (const [position, claim] of listing.claims.entries()) {
  claim.id = `claim-${position + 1}`;
  if (!claim.label) documentNamed.get(claim.document).claims.push(claim);
}

for (const [position, fault] of listing.faults.entries()) {
  fault.id = `${byId("explorer").dataset.noun}-${position + 1}`;
  fault.claims = (fault.claims ?? []).map((each) => listing.claims[each]);
  for (const claim of fault.claims) (claim.faults ??= []).push(fault);
  for (const name of fault.documents ?? []) {
    if (documentNamed.has(name)) documentNamed.get(name).faultCount += 1;
  }
}

const worstDocumentsFirst = [...listing.documents].sort(
  (one, other) => (other.cost ?? 0) - (one.cost ?? 0) || other.faultCount - one.faultCount,
);

function textOf(name) {
  const named = documentNamed.get(name);
  return (named.points ??= new CodePoints(named.text ?? ""));
}
