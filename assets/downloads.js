// Downloads of a card's numbers, and of the report. See server/downloads.py.
(() => {
  const RETRY_MS = 400;

  wattloom.save = (blob, name) => {
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
    link.click();
    URL.revokeObjectURL(link.href);
  };

  // The server answers 202 while a job is still computing what the file needs.
  async function download(path, button, request = {}) {
    const query = new URLSearchParams(location.search);
    query.set("units", wattloom.preferences().units);
    button.ariaBusy = "true";
    try {
      const ask = () => fetch(`${wattloom.root}${path}?${query}`, request);
      let response = await ask();
      while (response.status === 202) {
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        response = await ask();
      }
      if (!response.ok) return wattloom.say(await response.text(), "bad");
      wattloom.save(await response.blob(), response.headers.get("Content-Disposition").split("filename=")[1]);
    } finally {
      button.ariaBusy = null;
    }
  }

  wattloom.download = download;

  wattloom.actions.downloadNumbers = (button) => {
    const { page } = wattloom.current;
    const { slot } = button.closest("[data-slot]").dataset;
    const rows = wattloom.rowsShown(document.getElementById(slot));
    const request = rows ? { method: "POST", body: JSON.stringify(rows) } : {};
    download(`download/${page}/${slot.slice(page.length + 1)}.csv`, button, request);
  };

  wattloom.actions.downloadReport = (button) => download(`report/${wattloom.current.page}`, button);
})();
