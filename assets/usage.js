// The Usage page: controls that imply others, its two downloads, and files that go with a form.
(() => {
  const LARGEST_FILE = 10 * 2 ** 20;

  Object.assign(wattloom.consequences, {
    "usage-group": () => ({ building: "", meter: "" }),
    "usage-building": () => ({ meter: "" }),
    "usage-fuel": () => ({ meter: "" }),
    "usage-first": () => ({ period: "dates" }),
    "usage-last": () => ({ period: "dates" }),
  });

  wattloom.actions.downloadWorkbook = (button) => wattloom.download("workbook", button);
  wattloom.actions.downloadMonthlyReport = (button) => wattloom.download("monthly-report", button);

  wattloom.actions.attachFile = (button) => {
    const picker = Object.assign(document.createElement("input"), { type: "file" });
    picker.onchange = () => {
      const [file] = picker.files;
      if (file.size > LARGEST_FILE) return wattloom.say("That file is over 10 MB, too large for a tariff.", "bad");
      const reader = new FileReader();
      reader.onload = () => {
        const content = reader.result.split(",")[1] ?? "";
        button.form.dataset.about = JSON.stringify({ file: file.name, content });
        button.firstChild.nodeValue = file.name;
      };
      reader.readAsDataURL(file);
    };
    picker.click();
  };
})();
