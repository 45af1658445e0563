@echo off
rem Runs Pairmail on Windows. PAIRMAIL_JAVA_OPTS adds options for the JVM.
setlocal DisableDelayedExpansion
rem Or a saved attachment named java.bat in the current folder would be run.
set NoDefaultCurrentDirectoryInExePath=1
set "java=java.exe"
if defined JAVA_HOME set "java=%JAVA_HOME:"=%\bin\java.exe"
rem Java loses the letters of its class path that the ANSI code page lacks, and a short name has none of those.
set "jars=%~sdp0..\lib"
set dlls="-Djava.library.path=%jars%\win" "-Djna.boot.library.path=%jars%\win" "-Dorg.sqlite.lib.path=%jars%\win"
"%java%" %dlls% -Xlog:disable --enable-native-access=ALL-UNNAMED "-Dpairmail.launcher=%~sf0" %PAIRMAIL_JAVA_OPTS% -cp "%jars%\*;%jars%\win\*" org.pairmail.cli.Pairmail %*
set status=%errorlevel%
rem 9009 is the status of cmd itself for a program that is not on the PATH.
if not %status% == 9009 if exist "%java%" exit /b %status%
if not %status% == 9009 if not defined JAVA_HOME exit /b %status%
echo pairmail: no-java: Java was not found; install version 17 or later 1>&2
exit /b 1
