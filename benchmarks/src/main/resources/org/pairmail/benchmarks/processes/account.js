// Gives Thunderbird an account. It runs with Thunderbird's own privileges.
const { MailServices } = ChromeUtils.importESModule("resource:///modules/MailServices.sys.mjs");
const mainWindow = Services.wm.getMostRecentWindow("mail:3pane");

function pause(millis) {
  return new Promise(resolve => mainWindow.setTimeout(resolve, millis));
}

async function until(what, look) {
  const deadline = Date.now() + 90_000;
  while (Date.now() < deadline) {
    const found = await look();
    if (found) {
      return found;
    }
    await pause(200);
  }
  throw new Error(`gave up waiting for ${what}; open: ${[...Services.wm.getEnumerator(null)].map(window => window.document.title)}`);
}

function folderWith(flag) {
  const root = MailServices.accounts.accounts.find(each => each.incomingServer.type == "imap").incomingServer.rootFolder;
  return until("the folder " + flag, () => root.getFolderWithFlags(Ci.nsMsgFolderFlags[flag]));
}

// A folder that is being updated already never calls the listener.
function refresh(folder) {
  return Promise.race([pause(3000), new Promise(resolve =>
    folder.QueryInterface(Ci.nsIMsgImapMailFolder)
      .updateFolderWithListener(null, { OnStartRunningUrl() {}, OnStopRunningUrl: resolve }))]);
}

// The values are those of `pairmail bridge settings --json`. The certificate is confirmed as a user confirms it.
async function addAccount(settings, certificate) {
  const socketType = Ci.nsMsgSocketType[settings.security ?? "alwaysSTARTTLS"];
  const host = "127.0.0.1";
  const parsed = Cc["@mozilla.org/security/x509certdb;1"].getService(Ci.nsIX509CertDB).constructX509FromBase64(certificate);
  for (const [scheme, port] of [["imap", settings.imapPort], ["smtp", settings.smtpPort]]) {
    Cc["@mozilla.org/security/certoverride;1"].getService(Ci.nsICertOverrideService)
      .rememberValidityOverride(host, port, {}, parsed, false);
    const login = Cc["@mozilla.org/login-manager/loginInfo;1"].createInstance(Ci.nsILoginInfo);
    login.init(`${scheme}://${host}`, null, `${scheme}://${host}`, settings.user, settings.password, "", "");
    await Services.logins.addLoginAsync(login);
  }
  const incoming = MailServices.accounts.createIncomingServer(settings.user, host, "imap");
  Object.assign(incoming, { port: settings.imapPort, socketType, authMethod: Ci.nsMsgAuthMethod.passwordCleartext });
  const outgoing = MailServices.outgoingServer.createServer("smtp");
  Object.assign(outgoing.QueryInterface(Ci.nsISmtpServer), { hostname: host, port: settings.smtpPort });
  Object.assign(outgoing, { username: settings.user, socketType, authMethod: Ci.nsMsgAuthMethod.passwordCleartext });
  const identity = MailServices.accounts.createIdentity();
  Object.assign(identity, { email: settings.address, fullName: "Ann Archer", smtpServerKey: outgoing.key });
  const account = MailServices.accounts.createAccount();
  account.addIdentity(identity);
  account.incomingServer = incoming;
  MailServices.accounts.createLocalMailAccount();
  await refresh(await folderWith("Inbox"));
  await folderWith("Trash");
}
