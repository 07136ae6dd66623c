// After a save, repaint or follow its link. See components/editing.py.
dash_clientside.wattloom.settingsSaved = (saved) => {
  if (saved) saved.link ? wattloom.follow(saved.link) : wattloom.repaint();
};
