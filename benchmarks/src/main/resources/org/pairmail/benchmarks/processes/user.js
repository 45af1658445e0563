user_pref("marionette.port", 0);

// No name resolves, so only 127.0.0.1 can be reached.
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("network.manage-offline-status", false);
user_pref("offline.autoDetect", false);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("toolkit.telemetry.enabled", false);
user_pref("datareporting.healthreport.uploadEnabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("app.update.enabled", false);
user_pref("extensions.update.enabled", false);
user_pref("mail.inappnotifications.enabled", false);
user_pref("mailnews.start_page.enabled", false);

// No question, and no dialog that would wait for a click.
user_pref("mail.shell.checkDefaultClient", false);
user_pref("mail.provider.suppress_dialog_on_startup", true);
user_pref("mail.spotlight.firstRunDone", true);
user_pref("mail.rights.version", 1);
user_pref("mail.biff.show_alert", false);
user_pref("mail.biff.play_sound", false);
user_pref("mail.compose.attachment_reminder", false);
user_pref("mailnews.show_send_progress", false);

// As the manual advises, so that no mail stays on the disk.
user_pref("mail.server.default.offline_download", false);
user_pref("mailnews.database.global.indexer.enabled", false);
user_pref("mail.imap.use_disk_cache2", false);
