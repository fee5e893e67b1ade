<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.gclens</groupId>
    <artifactId>gclens-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>analyzer</artifactId>
  <description>Findings, paths and retained sizes: the library's entry point.</description>

  <dependencies>
    <dependency>
      <groupId>dev.gclens</groupId>
      <artifactId>bdwgc-model</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.gclens</groupId>
      <artifactId>fixtures</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
