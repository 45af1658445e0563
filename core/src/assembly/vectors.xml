<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <!-- For other implementers: all test vectors, and the pages that describe their formats. -->
  <id>vectors</id>
  <formats>
    <format>zip</format>
  </formats>
  <baseDirectory>pairmail-vectors-${project.version}</baseDirectory>
  <fileSets>
    <fileSet>
      <directory>${project.basedir}/src/test/resources/vectors</directory>
      <outputDirectory>.</outputDirectory>
    </fileSet>
  </fileSets>
  <!-- Named one by one, so that the build fails if a page is renamed. -->
  <files>
    <file>
      <source>${project.basedir}/../docs/format.md</source>
      <outputDirectory>docs</outputDirectory>
    </file>
    <file>
      <source>${project.basedir}/../docs/split-format.md</source>
      <outputDirectory>docs</outputDirectory>
    </file>
    <file>
      <source>${project.basedir}/../docs/sender-proof-format.md</source>
      <outputDirectory>docs</outputDirectory>
    </file>
    <file>
      <source>${project.basedir}/../LICENSE</source>
    </file>
  </files>
</assembly>
