// The card over the picture that says why it is not what the plugin's files say.

let shownCard = null;

function diagnosticElement({ headline, excerpt, used_at: usedAt, folded }) {
  const element = make("div", {}, make("pre", {}, headline), make("pre", { className: "aligned warning" }, excerpt));
  if (usedAt) element.append(remark(`In a template that is used at ${usedAt}`));
  if (folded.length === 0) return element;
  const summary = make("summary", {}, `${folded.length} more line${folded.length === 1 ? "" : "s"}`);
  element.append(make("details", {}, summary, make("pre", { className: "aligned dim" }, folded.join("\n"))));
  return element;
}

function foldProblem(isFolded) {
  byId("problem").classList.toggle("folded", isFolded);
  setText("fold-problem", isFolded ? "Show" : "Hide");
}

function showProblems({ fault, card, warnings }) {
  // Building it again would close what the user has unfolded.
  if (JSON.stringify(card) !== JSON.stringify(shownCard)) {
    byId("problem").hidden = card === null;
    setText("problem-title", card?.title ?? "");
    byId("problem-text").replaceChildren(...(card?.diagnostics.map(diagnosticElement) ?? []));
    setText("problem-advice", card?.advice ?? "");
    byId("state-offer").hidden = !card?.offers_state;
    byId("memory-advice").hidden = !card?.lacks_memory;
    foldProblem(false);
  }
  shownCard = card;
  setText("warnings", warnings.join("\n\n"));
  document.body.classList.toggle("halted", fault !== "");
}

byId("load-last-state").onclick = () => link.send("last_state", { load: true });
byId("decline-last-state").onclick = () => link.send("last_state", { load: false });
byId("copy-problem").onclick = () => copyText(shownCard.text, "Copied the message");
byId("fold-problem").onclick = () => foldProblem(!byId("problem").classList.contains("folded"));
