// Files dropped anywhere on the Add page join those already chosen.

const input = document.getElementById("files");
const zone = document.getElementById("drop");
const holdsFiles = (event) => event.dataTransfer.types.includes("Files");

function listChosen() {
  const item = (file) => Object.assign(document.createElement("li"), { textContent: file.name });
  document.getElementById("chosen").replaceChildren(...Array.from(input.files, item));
}

document.addEventListener("dragover", (event) => {
  if (!holdsFiles(event)) return;
  event.preventDefault();
  zone.classList.add("over");
});

document.addEventListener("dragleave", () => zone.classList.remove("over"));

document.addEventListener("drop", (event) => {
  if (!holdsFiles(event)) return;
  event.preventDefault();
  zone.classList.remove("over");
  const chosen = new DataTransfer();
  for (const file of input.files) chosen.items.add(file);
  const folders = [];
  for (const item of event.dataTransfer.items) {
    if (item.kind !== "file") continue;
    // A browser fails the whole form when it tries to send a folder.
    if (item.webkitGetAsEntry()?.isDirectory) folders.push(item.getAsFile().name);
    else chosen.items.add(item.getAsFile());
  }
  input.files = chosen.files;
  listChosen();
  for (const name of folders) {
    const textContent = `${name} is a folder: open it, and drop its files.`;
    const warning = Object.assign(document.createElement("li"), { textContent, className: "alarm" });
    document.getElementById("chosen").append(warning);
  }
});

input.addEventListener("change", listChosen);
