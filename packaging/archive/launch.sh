# shellcheck shell=sh disable=SC2154,SC3013,SC3067 # dash, BusyBox and bash all have these tests.
# What the launchers of a checkout and of the packages share. They set java, lib, class_path, launcher and system, and define list_classes.

# From a class-data archive the JVM maps classes that it would have to read and verify. Ours is kept among the jars, so whoever can
# change it could change those too. It is made from a list of names, with no profile open. The JVM ignores one that does not fit.
cache=$lib/cache
case $java in */*) ;; *) java=$(command -v "$java") ;; esac
case $java in /*) ;; *) java=$PWD/$java ;; esac
for own_jar in "$lib"/pairmail-cli-*.jar; do :; done

is_as_old_as() { [ -e "$1" ] && ! [ "$1" -nt "$2" ] && ! [ "$1" -ot "$2" ]; }

# It fits only this Java, and these jars in this place.
is_prepared() { [ "$cache/lib" -ef "$lib" ] && is_as_old_as "$cache/java" "$java" && is_as_old_as "$cache/jar" "$own_jar"; }

# The marks come first, so that programs which start meanwhile, or after a failure, do not begin it again.
mark_as_prepared() {
  (umask 022 && rm -rf "$cache" && mkdir "$cache" && ln -s "$lib" "$cache/lib" && touch -r "$java" "$cache/java" && touch -r "$own_jar" "$cache/jar")
}

# Its arguments go before each slow command. It writes by relative names, so never into a folder that has replaced its own.
archive_classes() {
  (
    umask 022
    unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS PAIRMAIL_PASSPHRASE
    cd "$cache" && list_classes "$@" &&
      "$@" "$java" -Xshare:dump --enable-native-access=ALL-UNNAMED -Xlog:disable -XX:+UseG1GC -XX:SharedClassListFile=../classes.list -XX:SharedArchiveFile=partial -cp "$class_path" &&
      sync partial && mv partial classes.jsa
  )
}

# Sets tuning, for a command. Options of the user's come later and win, but the JVM refuses to be given two collectors.
tune() {
  # Mapping the archive at a random address takes longer than starting Java, so only what ends soon goes without that.
  brief='-XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0'
  # Most of a client's code runs a few hundred times, which does not repay compiling. C2 stays on for Argon2id and for a first sync,
  # since only it uses the processor's AES, GHASH and SHA instructions and its wide multiplication.
  late_c2='-XX:Tier4InvocationThreshold=30000 -XX:Tier4MinInvocationThreshold=4000 -XX:Tier4CompileThreshold=90000 -XX:Tier4BackEdgeThreshold=240000'
  late="-XX:Tier3InvocationThreshold=1000 -XX:Tier3MinInvocationThreshold=500 -XX:Tier3CompileThreshold=5000 $late_c2"
  # Indexing and compiling give way to the window and to commands. Linux's Java otherwise ignores priorities, and with this policy it
  # warns that it cannot raise them, which is not wanted. The numbers are those of nice(1).
  priorities=
  case $system in [Ll]inux*)
    priorities='-XX:ThreadPriorityPolicy=1 -XX:-PrintWarnings -XX:JavaPriority1_To_OSPriority=10 -XX:CompilerThreadPriority=5
      -XX:JavaPriority9_To_OSPriority=0 -XX:JavaPriority10_To_OSPriority=0'
    ;;
  esac
  collector=
  case $1 in
    --version | --help) tuning=$brief ;;
    seal | open)
      # For a small file C2 comes too late to help, and for a large one the ciphers cannot have it soon enough.
      tuning="$brief $late_c2 -XX:CompileCommand=quiet -XX:CompileCommand=CompileThresholdScaling,com.sun.crypto.provider.*::*,0.02
        -XX:CompileCommand=CompileThresholdScaling,sun.security.provider.*::*,0.1"
      collector=-XX:+UseSerialGC
      ;;
    list | search | read | send)
      tuning="$brief $late"
      # Argon2id's 64 MiB then need no collection.
      collector='-XX:+UseSerialGC -XX:InitialRAMPercentage=6'
      ;;
    sync) tuning="$late $priorities" ;;
    app | bridge)
      tuning="$late_c2 $priorities -XX:-UsePerfData -XX:MinHeapFreeRatio=20 -XX:MaxHeapFreeRatio=40"
      # Or glibc keeps what the compilers and SQLite have freed.
      export MALLOC_ARENA_MAX="${MALLOC_ARENA_MAX:-2}" MALLOC_TRIM_THRESHOLD_="${MALLOC_TRIM_THRESHOLD_:-1048576}"
      collector='-XX:+UseG1GC -XX:MaxGCPauseMillis=30'
      ;;
    *) tuning= ;;
  esac
  case ${PAIRMAIL_JAVA_OPTS:-}${JAVA_TOOL_OPTIONS:-}${JDK_JAVA_OPTIONS:-}${_JAVA_OPTIONS:-} in *Use*GC*) ;; *) tuning="$tuning $collector" ;; esac
}

launch() {
  if [ "${1:-}" = --prepare-class-archive ]; then
    if mark_as_prepared && archive_classes >&2; then exit 0; fi
    echo "pairmail: file-error: the class-data archive could not be made in $cache; run this as the owner of that folder" >&2
    exit 1
  fi
  archive=
  if is_prepared; then
    if [ -f "$cache/classes.jsa" ]; then archive=$cache/classes.jsa; fi
  elif [ -O "$lib" ] && mark_as_prepared 2>/dev/null; then
    (exec </dev/null >/dev/null 2>&1 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- 9>&- && trap '' HUP && archive_classes nice &)
  fi
  sqlite=
  if [ -f "$lib/libsqlitejdbc.so" ]; then sqlite=-Dorg.sqlite.lib.path=$lib; fi
  tune "${1:-app}"
  set -f
  # The JVM's own log would go to standard output, into the data. A checksum of the archive would be read in full at each start.
  # shellcheck disable=SC2086 # The options are several words.
  exec "$java" -Xlog:disable --enable-native-access=ALL-UNNAMED -Dpairmail.launcher="$launcher" \
    ${sqlite:+"$sqlite"} ${archive:+"-XX:SharedArchiveFile=$archive"} -XX:-VerifySharedSpaces $tuning ${PAIRMAIL_JAVA_OPTS:-} \
    -cp "$class_path" org.pairmail.cli.Pairmail "$@"
}
