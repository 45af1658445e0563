// What a user does in Thunderbird, once account.js has given it an account.
const { MsgHdrToMimeMessage } = ChromeUtils.importESModule("resource:///modules/gloda/MimeMessage.sys.mjs");
const { NetUtil } = ChromeUtils.importESModule("resource://gre/modules/NetUtil.sys.mjs");

async function mailIn(flag, subject) {
  const folder = await folderWith(flag);
  return until(subject + " in " + flag, async () => {
    await refresh(folder);
    return [...folder.messages].find(header => header.mime2DecodedSubject == subject);
  });
}

async function subjectsIn(flag) {
  const folder = await folderWith(flag);
  await until("mail in " + flag, async () => {
    await refresh(folder);
    return folder.getTotalMessages(false);
  });
  return [...folder.messages].map(header => header.mime2DecodedSubject);
}

function download(uri) {
  return new Promise(resolve => NetUtil.asyncFetch({ uri, loadUsingSystemPrincipal: true },
    stream => resolve(NetUtil.readInputStreamToString(stream, stream.available()))));
}

async function read(subject) {
  const header = await mailIn("Inbox", subject);
  const mail = await new Promise(resolve => MsgHdrToMimeMessage(header, null, (unused, parsed) => resolve(parsed), true));
  const attachments = {};
  for (const attachment of mail.allUserAttachments) {
    attachments[attachment.name] = await download(attachment.url);
  }
  return {
    author: header.mime2DecodedAuthor,
    status: mail.get("pairmail-status"),
    keywords: header.getStringProperty("keywords"),
    text: mail.coerceBodyToPlaintext(header.folder),
    attachments,
  };
}

// At the server, which is the bridge.
async function search(word) {
  const session = Cc["@mozilla.org/messenger/searchSession;1"].createInstance(Ci.nsIMsgSearchSession);
  session.addScopeTerm(Ci.nsMsgSearchScope.onlineMail, await folderWith("Inbox"));
  const term = session.createTerm();
  Object.assign(term, { attrib: Ci.nsMsgSearchAttrib.Body, op: Ci.nsMsgSearchOp.Contains, booleanAnd: true });
  term.value = Object.assign(term.value, { attrib: term.attrib, str: word });
  session.appendTerm(term);
  const subjects = [];
  await new Promise(resolve => {
    session.registerListener({
      onNewSearch() {},
      onSearchHit: header => subjects.push(header.mime2DecodedSubject),
      onSearchDone: resolve,
    });
    session.search(null);
  });
  return subjects;
}

async function composer(type, original, fields, text) {
  const parameters = Cc["@mozilla.org/messengercompose/composeparams;1"].createInstance(Ci.nsIMsgComposeParams);
  parameters.composeFields = Object.assign(
    Cc["@mozilla.org/messengercompose/composefields;1"].createInstance(Ci.nsIMsgCompFields), fields);
  parameters.type = Ci.nsIMsgCompType[type];
  parameters.identity = MailServices.accounts.allIdentities.find(identity => identity.email);
  if (original) {
    parameters.originalMsgURI = original.folder.getUriForMsg(original);
  }
  MailServices.compose.OpenComposeWindowWithParams(null, parameters);
  const window = await until("the composer", () => {
    const found = Services.wm.getMostRecentWindow("msgcompose");
    return found?.composeEditorReady && found;
  });
  window.GetCurrentEditor().insertText(text);
  return window;
}

async function reply(subject, text) {
  const window = await composer("Reply", await mailIn("Inbox", subject), {}, text);
  await window.GenericSendMessage(Ci.nsIMsgCompDeliverMode.Now);
  await until("the mail to leave", () => window.closed);
}

async function saveDraft(to, subject, text) {
  const window = await composer("New", null, { to, subject }, text);
  window.SaveAsDraft();
  await until("the draft to be saved", () => window.gMsgCompose.compFields.draftId);
  window.close();
}

async function moveToNewFolder(subject, name) {
  const header = await mailIn("Inbox", subject);
  const root = header.folder.rootFolder;
  root.createSubfolder(name, null);
  const target = await until(name, () => root.subFolders.find(folder => folder.name == name));
  await new Promise(resolve => MailServices.copy.copyMessages(header.folder, [header], target, true,
    { QueryInterface: ChromeUtils.generateQI(["nsIMsgCopyServiceListener"]), onStartCopy() {}, onProgress() {},
      setMessageKey() {}, getMessageId() {}, onStopCopy: resolve }, null, false));
}

async function remove(subject) {
  const header = await mailIn("Inbox", subject);
  header.folder.deleteMessages([header], null, false, false, null, false);
  await mailIn("Trash", subject);
}
