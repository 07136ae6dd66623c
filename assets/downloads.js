// Downloads of a card's numbers, and of the report. See server/downloads.py.
(() => {
  const RETRY_MS = 400;

  wattloom.save = (blob, name) => {
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
    link.click();
    URL.revokeObjectURL(link.href);
  };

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
      wattloom.save(await response.blob(), response.headers.get("Content-Disposition").split("filename=")[1]);
    } finally {
      button.ariaBusy = null;
    }
  }

  wattloom.actions.downloadNumbers = (button) => {
    const { page } = wattloom.current;
    download(`download/${page}/${button.closest("[data-slot]").dataset.slot.slice(page.length + 1)}.csv`, button);
  };

  wattloom.actions.downloadReport = (button) => download(`report/${wattloom.current.page}`, button);
})();
