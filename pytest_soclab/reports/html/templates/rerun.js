// The command that runs an episode again, with a button that copies it.
function drawRerun(text) {
  const command = element("pre", "rerun", text);
  const button = element("button", "", "Copy the command");
  const outcome = element("span", "note");
  const select = () => getSelection().selectAllChildren(command);
  command.tabIndex = 0;
  command.addEventListener("focus", select);
  outcome.setAttribute("role", "status");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text);
      outcome.textContent = "Copied.";
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      select();
      outcome.textContent = "The browser did not allow it. The command is selected for you to copy.";
    }
  });
  return element("div", "again",
    element("p", "note", "Run it again"), command, element("p", "copy", button, outcome));
}
