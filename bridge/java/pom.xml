<?xml version="1.0" encoding="UTF-8"?>
<!-- Comsat for JBWAPI bots. docs/bots.md is the guide. Give these as -DNAME=VALUE, with absolute paths:

  comsat.platforms  the native libraries to build, with commas between, or none. By default win32-x86 and win32-x86-64,
                    and on Linux linux-x86-64, which needs a glibc no older than the one that it was built on
  comsat.prebuilt   a folder of libraries from elsewhere, such as linux-x86-64/libcomsat.so
  comsat.model      your own model, instead of the bundled one
  comsat.facts      a TOML file of your own facts
  comsat.command    the comsat program, which exports the model. By default, the one on the PATH
  jbwapi.jar        the JBWAPI to compile against. By default 2.1.0, from JitPack
  jeromq.version    a bot that uses a server must have this version

Without Maven or Gradle, put Gson, JeroMQ and target/comsat-0.1.0.jar on the bot's class path. JBWAPI brings JNA. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>comsat</groupId>
  <artifactId>comsat</artifactId>
  <version>0.1.0</version>
  <name>Comsat for JBWAPI</name>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.source>8</maven.compiler.source>
    <maven.compiler.target>8</maven.compiler.target>
    <comsat.target>${project.basedir}/target</comsat.target>
    <comsat.command>comsat</comsat.command>
    <comsat.model/>
    <comsat.facts/>
    <comsat.platforms/>
    <comsat.prebuilt/>
    <jna.version>5.12.1</jna.version>
    <gson.version>2.10</gson.version>
    <jeromq.version>0.6.0</jeromq.version>
  </properties>

  <dependencies>
    <!-- JBWAPI brings it. -->
    <dependency>
      <groupId>net.java.dev.jna</groupId>
      <artifactId>jna</artifactId>
      <version>${jna.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <version>${gson.version}</version>
    </dependency>
    <!-- Only Options.server loads it. -->
    <dependency>
      <groupId>org.zeromq</groupId>
      <artifactId>jeromq</artifactId>
      <version>${jeromq.version}</version>
    </dependency>
  </dependencies>

  <build>
    <directory>${comsat.target}</directory>
    <resources>
      <resource>
        <directory>${project.build.directory}/bundle</directory>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.1.0</version>
        <executions>
          <execution>
            <id>bundle</id>
            <phase>generate-resources</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>cmake</executable>
              <arguments>
                <argument>-DTARGET=${project.build.directory}</argument>
                <argument>-DCOMSAT=${comsat.command}</argument>
                <argument>-DMODEL=${comsat.model}</argument>
                <argument>-DFACTS=${comsat.facts}</argument>
                <argument>-DPLATFORMS=${comsat.platforms}</argument>
                <argument>-DPREBUILT=${comsat.prebuilt}</argument>
                <argument>-P</argument>
                <argument>${project.basedir}/bundle.cmake</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.10.1</version>
        <configuration>
          <showWarnings>true</showWarnings>
          <compilerArgs>
            <!-- The other two are about the JDK and the dependencies' manifests, not about this code. -->
            <arg>-Xlint:all,-options,-path</arg>
            <arg>-Werror</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <!-- The tests are CTest's, in tests/. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>2.22.2</version>
        <executions>
          <execution>
            <id>default-test</id>
            <phase>none</phase>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.3.0</version>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- A later JDK must keep to Java 8's classes, and not only to its syntax. -->
    <profile>
      <id>later-jdk</id>
      <activation>
        <jdk>[9,)</jdk>
      </activation>
      <properties>
        <maven.compiler.release>8</maven.compiler.release>
      </properties>
    </profile>
    <profile>
      <id>jbwapi-from-jitpack</id>
      <activation>
        <property>
          <name>!jbwapi.jar</name>
        </property>
      </activation>
      <repositories>
        <repository>
          <id>jitpack.io</id>
          <url>https://jitpack.io</url>
        </repository>
      </repositories>
      <dependencies>
        <dependency>
          <groupId>com.github.JavaBWAPI</groupId>
          <artifactId>JBWAPI</artifactId>
          <version>2.1.0</version>
          <scope>provided</scope>
        </dependency>
      </dependencies>
    </profile>
    <profile>
      <id>jbwapi-from-a-jar</id>
      <activation>
        <property>
          <name>jbwapi.jar</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>com.github.JavaBWAPI</groupId>
          <artifactId>JBWAPI</artifactId>
          <version>2.1.0</version>
          <scope>system</scope>
          <systemPath>${jbwapi.jar}</systemPath>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
