// The view lives in the address, after the #, so that it survives a reload and can be sent to someone.
//   view      faults, claims, documents, read, or the name of a panel
//   find      the words searched for; and kind, effect, verdict, rule, dimension, anchor and document, the filters
//   page      the page of the list
//   open      the entry that is open
//   at        in the view `read`, the span of the text to show, as START-END

function currentView() {
  const named = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const firstTab = byId("views").querySelector("a").dataset.view;
  return { view: location.hash.includes("=") ? "faults" : firstTab, ...named };
}

function addressOf(view) {
  return `#${new URLSearchParams(Object.entries(view).filter(([, value]) => isPresent(value)))}`;
}

const linkTo = (view, ...label) => element("a", { href: addressOf(view) }, ...label);

/** Put a change into the address, without a step for the Back button. */
function remember(change) {
  history.replaceState(null, "", addressOf({ ...currentView(), ...change }));
}
