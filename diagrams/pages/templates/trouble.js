// Where a witness ends: the rules in question, and beside each other where each way would lead.

function drawClause(number) {
  const { id, text, section } = data.pool[number];
  return make("p.clause", text, " ", make("code", id), section && make("cite", ` ${section}`));
}

function drawTrouble({ details, rule, sides }) {
  const outcome = ({ name, meaning, lines }) =>
    make(
      "section.outcome",
      make("h3", meaning, " ", make("code", name)),
      make("ol", lines.map(([words, isOwn]) => make(isOwn ? "li.own" : "li", words))),
    );
  return [
    ...details.map((words) => make("p.question", words)),
    make("div.rivals", rule.clauses.map(drawClause)),
    sides.length > 0 && make("div.outcomes", sides.map(outcome)),
  ];
}
