// Shows only the pane that matches the drop-down lists. Without JavaScript, every pane is visible.
for (const panes of document.querySelectorAll(".panes")) {
  const lists = [...panes.querySelectorAll("select")];
  const showSelectedPane = () => {
    const selected = lists.map((list) => list.value).join(", ");
    for (const pane of panes.querySelectorAll("section")) {
      const heading = pane.querySelector("h3");
      pane.hidden = heading.textContent !== selected;
      heading.hidden = true;
    }
  };
  panes.querySelector("nav").hidden = false;
  panes.addEventListener("change", showSelectedPane);
  showSelectedPane();
}
