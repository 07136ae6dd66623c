// Downloads of a card's numbers or picture, and of the report. See server/downloads.py.
(() => {
  const RETRY_MS = 400;
  const cardOf = (element) => element.closest("[data-slot]");

  function save(blob, name) {
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
    link.click();
    URL.revokeObjectURL(link.href);
  }

  // The server answers 202 while a job is still computing what the file needs.
  async function download(path, button) {
    const query = new URLSearchParams(location.search);
    query.set("units", wattloom.preferences().units);
    button.ariaBusy = "true";
    try {
      let response;
      while ((response = await fetch(`${wattloom.root}${path}?${query}`)).status === 202) {
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
      if (!response.ok) return wattloom.setProps("job", { children: await response.text() });
      save(await response.blob(), response.headers.get("Content-Disposition").split("filename=")[1]);
    } finally {
      button.ariaBusy = null;
    }
  }

  wattloom.actions.downloadNumbers = (button) => {
    const { page } = wattloom.current;
    download(`download/${page}/${cardOf(button).dataset.slot.slice(page.length + 1)}.csv`, button);
  };

  wattloom.actions.downloadReport = (button) => download(`report/${wattloom.current.page}`, button);

  wattloom.actions.downloadPicture = (button) => {
    const card = cardOf(button);
    const { data, layout, offsetWidth, offsetHeight } = card.querySelector(".js-plotly-plot");
    const { dataset } = wattloom.current.view;
    const badge = card.querySelector(".answer .tag") ?? document.querySelector("#picker .tag");
    const source = Object.assign(document.createElement("i"), { textContent: [dataset, badge?.textContent].filter(Boolean).join(" · ") });
    const title = { text: `${card.querySelector("h2").innerHTML}  ${source.outerHTML}`, x: 0.01, y: 0.985, yanchor: "top" };
    const margin = { ...layout.margin, t: (layout.margin?.t ?? 0) + 80 };
    const size = { width: offsetWidth, height: offsetHeight + 80, scale: 2 };
    const filename = ["wattloom", dataset, card.dataset.slot].filter(Boolean).join("-");
    Plotly.downloadImage({ data, layout: { ...layout, title, margin } }, { ...size, filename });
  };
})();
