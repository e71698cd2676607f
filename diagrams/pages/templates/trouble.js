// Where a witness ends: the rules in question, and beside each other where each way would lead.

function drawClause(number) {
  const { id, text, section } = data.pool[number];
  return make("p.clause", text, " ", make("code", id), section && make("cite", ` ${section}`));
}

/** `find` brings one of the rules into sight in the chart. */
function drawTrouble({ details, rule, sides }, find) {
  const rival = (number) => {
    const clause = Object.assign(drawClause(number), { title: "Click to find it in the chart" });
    clause.addEventListener("click", () => find(data.pool[number].id));
    return clause;
  };
  const outcome = ({ name, meaning, lines }) =>
    make(
      "section.outcome",
      make("h3", meaning, " ", make("code", name)),
      make("ol", lines.map(([words, isOwn]) => make(isOwn ? "li.own" : "li", words))),
    );
  return [
    ...details.map((words) => make("p.question", words)),
    make("div.rivals", rule.clauses.map(rival)),
    sides.length > 0 && make("div.outcomes", sides.map(outcome)),
  ];
}
