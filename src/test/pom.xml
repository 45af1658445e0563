<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.pairmail</groupId>
    <artifactId>pairmail-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>pairmail-e2e</artifactId>
  <description>End-to-end tests across the modules.</description>

  <dependencies>
    <dependency>
      <groupId>org.pairmail</groupId>
      <artifactId>pairmail-benchmarks</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.pairmail</groupId>
      <artifactId>pairmail-demo</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.testfx</groupId>
      <artifactId>testfx-junit5</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.testfx</groupId>
      <artifactId>openjfx-monocle</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework</groupId>
      <artifactId>spring-context-support</artifactId>
      <version>7.1.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.seleniumhq.selenium</groupId>
      <artifactId>selenium-chrome-driver</artifactId>
      <version>4.53.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.deque.html.axe-core</groupId>
      <artifactId>selenium</artifactId>
      <version>4.11.1</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>org.seleniumhq.selenium</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.github.bonigarcia</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>com.github.docker-java</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit-junit5</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <skipITs>false</skipITs>
    <keycloak.version>26.7.3</keycloak.version>
    <!-- These need no server, so they run with the unit tests. -->
    <tests.over.fakes>**/Fake*IT.java, **/*ModelIT.java</tests.over.fakes>
    <!-- Windows are drawn off screen, so that a test never takes over the mouse. -->
    <window.jvm>-Dtestfx.headless=true -Dglass.platform=Monocle -Dmonocle.platform=Headless -Dheadless.geometry=1600x1000-32</window.jvm>
  </properties>

  <build>
    <directory>${project.basedir}/../../target/e2e</directory>
    <testSourceDirectory>java</testSourceDirectory>
    <testResources>
      <testResource>
        <directory>resources</directory>
      </testResource>
    </testResources>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <forkCount>2</forkCount>
          <includes>
            <include>**/*Test.java</include>
            <include>${tests.over.fakes}</include>
          </includes>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>keycloak</id>
            <phase>pre-integration-test</phase>
            <goals>
              <goal>unpack</goal>
            </goals>
            <configuration>
              <skip>${skipITs}</skip>
              <artifactItems>
                <artifactItem>
                  <groupId>org.keycloak</groupId>
                  <artifactId>keycloak-quarkus-dist</artifactId>
                  <version>${keycloak.version}</version>
                  <type>tar.gz</type>
                </artifactItem>
              </artifactItems>
              <outputDirectory>${project.build.directory}</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <version>3.6.1</version>
        <configuration>
          <excludes>
            <exclude>**/*$*</exclude>
            <exclude>${tests.over.fakes}</exclude>
          </excludes>
          <!-- Most of these tests wait for servers and processes. -->
          <forkCount>2</forkCount>
          <argLine>${test.jvm} ${window.jvm} -XX:+UseSerialGC -Xms256m -Xmn48m -Dtestfx.robot=glass -Dprism.order=sw -Djava.awt.headless=true</argLine>
          <environmentVariables>
            <LC_ALL>C.UTF-8</LC_ALL>
            <SE_OFFLINE>true</SE_OFFLINE>
            <SE_AVOID_STATS>true</SE_AVOID_STATS>
          </environmentVariables>
          <systemPropertyVariables>
            <pairmail.root>${maven.multiModuleProjectDirectory}</pairmail.root>
            <pairmail.keycloak>${project.build.directory}/keycloak-${keycloak.version}</pairmail.keycloak>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Real windows on the display that DISPLAY names. -->
      <id>display</id>
      <properties>
        <window.jvm>-Dtestfx.headless=false</window.jvm>
      </properties>
    </profile>
  </profiles>
</project>
