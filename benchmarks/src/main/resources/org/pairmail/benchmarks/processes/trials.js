// Thunderbird's part in the benchmarks.

// As Thunderbird is by default.
function keepAllMail() {
  Services.prefs.setBoolPref("mail.server.default.offline_download", true);
  ChromeUtils.importESModule("resource:///modules/gloda/GlodaPublic.sys.mjs");
  ChromeUtils.importESModule("resource:///modules/gloda/GlodaIndexer.sys.mjs").GlodaIndexer.enabled = true;
}

async function filledInbox(count) {
  const inbox = await folderWith("Inbox");
  await until("all headers", () => inbox.getTotalMessages(false) >= count);
  return inbox;
}

async function showInbox(count) {
  const inbox = await filledInbox(count);
  const tabs = mainWindow.document.getElementById("tabmail");
  tabs.closeOtherTabs(0);
  tabs.currentAbout3Pane.displayFolder(inbox.URI);
  await until("the list", () => tabs.currentAbout3Pane.gDBView?.rowCount);
}

// Left to itself, Thunderbird would wait with the download until the user is idle.
async function indexAll(count, millis) {
  const deadline = Date.now() + millis;
  const { GlodaDatastore } = ChromeUtils.importESModule("resource:///modules/gloda/GlodaDatastore.sys.mjs");
  const { GlodaMsgIndexer } = ChromeUtils.importESModule("resource:///modules/gloda/IndexMsg.sys.mjs");
  const inbox = await filledInbox(count);
  await new Promise(resolve => inbox.downloadAllForOffline({ OnStartRunningUrl() {}, OnStopRunningUrl: resolve }, null));
  GlodaMsgIndexer.indexFolder(inbox, { force: true });
  const counting = GlodaDatastore.asyncConnection.createStatement("SELECT COUNT(*) FROM messagesText_content");
  let indexed = 0;
  while (indexed < count && (!indexed || Date.now() < deadline)) {
    await pause(500);
    counting.executeStep();
    indexed = counting.getInt32(0);
    counting.reset();
  }
  counting.finalize();
}
