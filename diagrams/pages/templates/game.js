// The page for a game, or for two side by side.

const player = new Player();
player.open(data.showing);
addEventListener("hashchange", () => player.open(data.showing));
