// A combobox that searches as you type: see templates/parts/picker.html.
// It is a custom element, so the browser sets it up however it gets into the page.
// A claim picker, which has `data-subject`, also lists the debate's claims while it is empty.

const PAUSE_MS = 120;

class SearchPicker extends HTMLElement {
  #timer;
  #request;
  #pressing = false;
  // Whether the list was opened with nothing typed.
  #browsing = false;

  constructor() {
    super();
    this.addEventListener("input", () => this.#typed());
    this.addEventListener("keydown", (event) => this.#pressed(event));
    // The list stays open when the focus leaves: closing it would move a button mid-click.
    this.addEventListener("focusout", () => {
      this.#pressing = false;
      this.#cancel();
    });
    // A mouse opens it with the click, not the press, so that nothing moves while the button is down.
    this.addEventListener("focusin", ({ target }) => {
      if (target === this.#input && !this.#pressing) this.#browse();
    });
    this.addEventListener("mousedown", (event) => {
      if (this.#list.contains(event.target)) event.preventDefault();
      this.#pressing = event.target === this.#input;
    });
    this.addEventListener("click", (event) => {
      const option = event.target.closest("[role=option]");
      this.#pressing = false;
      if (option) this.#pick(option);
      else if (event.target === this.#input) this.#browse();
    });
  }

  connectedCallback() { document.addEventListener("click", this.#clickedAnywhere); }
  disconnectedCallback() { document.removeEventListener("click", this.#clickedAnywhere); }

  // By now the click has reached its target, so closing the list moves nothing from under it.
  #clickedAnywhere = () => {
    if (this.#browsing && !this.contains(document.activeElement)) this.#close();
  };

  get #input() { return this.querySelector("[role=combobox]"); }
  get #picked() { return this.querySelector("[type=hidden]"); }
  get #list() { return this.querySelector("[role=listbox]"); }
  get #options() { return [...this.#list.querySelectorAll("[role=option]")]; }
  get #active() { return this.querySelector("[aria-selected=true]"); }

  #say(words) {
    this.querySelector("[aria-live]").textContent = words;
  }

  #cancel() {
    clearTimeout(this.#timer);
    this.#request?.abort();
  }

  #browse() {
    if ("subject" in this.dataset && !this.#input.value.trim() && this.#list.hidden) this.#search();
  }

  #typed() {
    // The debate's whole list must not pass for the matches of what is now typed.
    if (this.#browsing) this.#close();
    this.#cancel();
    this.#picked.value = "";
    this.#activate(null);
    if (this.#input.value.trim()) {
      this.#timer = setTimeout(() => this.#search(), PAUSE_MS);
    } else {
      this.#close();
      this.#say("");
      this.#browse();
    }
  }

  async #search() {
    this.#cancel();
    const { signal } = (this.#request = new AbortController());
    const query = new URLSearchParams({ q: this.#input.value });
    if (this.dataset.subject) query.set("subject", this.dataset.subject);
    this.#browsing = "subject" in this.dataset && !this.#input.value.trim();
    try {
      const response = await fetch(`${this.dataset.url}?${query}`, { signal });
      if (!response.ok) throw new Error(response.statusText);
      this.#list.innerHTML = await response.text();
    } catch {
      if (!signal.aborted) this.#say("The search got no answer. Check that Cruxmap is running.");
      return;
    }
    const options = this.#options;
    options.forEach((option, n) => (option.id = `${this.#list.id}-${n}`));
    this.#show(options.length > 0);
    this.#list.scrollTop = 0;
    if (this.#browsing) this.#say(options.length ? "Pick one, or type." : "");
    else this.#say(`${options.length || "No"} match${options.length === 1 ? "" : "es"}. ${this.dataset.unpicked}`);
  }

  #pressed(event) {
    if (event.isComposing) return;
    const open = !this.#list.hidden;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      if (open) this.#step(event.key === "ArrowDown" ? 1 : -1);
      else this.#search();
    } else if (event.key === "Enter" && this.#active) {
      event.preventDefault();
      this.#pick(this.#active);
    } else if (event.key === "Enter" && this.#input.form.querySelectorAll("button[name]").length > 1) {
      // Enter would press the first button, and so choose between Supports and Rebuts unasked.
      event.preventDefault();
      this.#close();
      this.#input.form.querySelector("button[name]").focus();
    } else if (event.key === "Escape" && this.#browsing && !this.#active) {
      // Nobody asked for this list, so Escape also does what it would have done without it.
      this.#close();
    } else if (event.key === "Escape" && open) {
      event.preventDefault();
      event.stopPropagation();
      this.#close();
    } else if (event.key === "Tab") {
      if (this.#active) this.#pick(this.#active);
      else this.#close();
    }
  }

  #step(by) {
    const options = this.#options;
    const from = this.#active ? options.indexOf(this.#active) : Math.min(-by, 0);
    this.#activate(options.at((from + by) % options.length));
  }

  #activate(option) {
    this.#active?.removeAttribute("aria-selected");
    this.#input.removeAttribute("aria-activedescendant");
    if (!option) return;
    option.setAttribute("aria-selected", "true");
    this.#input.setAttribute("aria-activedescendant", option.id);
    option.scrollIntoView({ block: "nearest" });
  }

  #pick(option) {
    this.#input.value = option.dataset.text;
    this.#picked.value = option.dataset.value;
    this.#close();
    this.#say("Picked from the library.");
  }

  #close() {
    this.#cancel();
    if (this.#browsing) this.#say("");
    this.#browsing = false;
    this.#show(false);
  }

  #show(open) {
    this.#activate(null);
    this.#list.hidden = !open;
    this.#input.setAttribute("aria-expanded", open);
  }
}

customElements.define("search-picker", SearchPicker);
