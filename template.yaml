AWSTemplateFormatVersion: "2010-09-09"
# SAM publishes a version only when the function's properties differ as written. The first
# transform writes the parameters' values into them.
Transform: [AWS::LanguageExtensions, AWS::Serverless-2016-10-31]
Description: Shelftalk, the backend of an Alexa shopping skill

Parameters:
  SkillId:
    Type: String
    Description: The only skill that may call the function
    AllowedPattern: amzn1\.ask\.skill\.[\w-]+
  StoreIn:
    Type: String
    Description: Read the store from the bucket, the store folder that was built into the package, or PostgreSQL
    AllowedValues: [bucket, package, database]
    Default: bucket
  DatabaseSecret:
    Type: String
    Description: For a database, the ARN of the Secrets Manager secret that holds its address
    AllowedPattern: (arn:[\w-]+:secretsmanager:[\w:/+=.@-]+)?
    Default: ""
  SubnetIds:
    Type: CommaDelimitedList
    Description: For a database in a VPC, subnets that reach it and Secrets Manager
    Default: ""
  SecurityGroupIds:
    Type: CommaDelimitedList
    Description: For a database in a VPC, the function's security groups
    Default: ""
  SnapStartOn:
    Type: String
    Description: SnapStart skips loading the models, but its snapshot is billed even at rest
    AllowedValues: [PublishedVersions, None]
    Default: PublishedVersions
  AlarmEmail:
    Type: String
    Description: Where alarms are sent. Leave it empty to subscribe to the topic yourself
    Default: ""

Rules:
  DatabaseNeedsItsSecret:
    RuleCondition: !Equals [!Ref StoreIn, database]
    Assertions:
      - Assert: !Not [!Equals [!Ref DatabaseSecret, ""]]
        AssertDescription: StoreIn=database needs DatabaseSecret

Conditions:
  StoreIsInDatabase: !Equals [!Ref StoreIn, database]
  HasDatabaseSecret: !Not [!Equals [!Ref DatabaseSecret, ""]]
  IsInVpc: !Not [!Equals [!Join ["", !Ref SubnetIds], ""]]
  StoreIsInBucket: !Equals [!Ref StoreIn, bucket]
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]

Resources:
  SkillFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: makefile
    Properties:
      CodeUri: .
      Handler: lambda/handler.handler
      Runtime: python3.13
      Architectures: [x86_64]
      MemorySize: 1769 # one whole vCPU
      Timeout: 8 # as long as Alexa waits
      AutoPublishAlias: live
      AutoPublishAliasAllProperties: true
      VersionDeletionPolicy: Delete # each version that is kept pays for its snapshot
      SnapStart:
        ApplyOn: !Ref SnapStartOn
      Role: !GetAtt FunctionRole.Arn
      VpcConfig: !If
        - IsInVpc
        - { SubnetIds: !Ref SubnetIds, SecurityGroupIds: !Ref SecurityGroupIds }
        - !Ref AWS::NoValue
      LoggingConfig:
        LogFormat: JSON
        LogGroup: !Ref Logs
      Environment:
        Variables:
          SHELFTALK_STORE: !If
            - StoreIsInDatabase
            - !Ref DatabaseSecret
            - !If [StoreIsInBucket, !Sub "s3://${StoreBucket}/store", /var/task/store]
          SHELFTALK_SKILL_ID: !Ref SkillId
          SHELFTALK_TABLE: !If [StoreIsInDatabase, "", !Ref NotesTable] # a database keeps its own notes
          ORT_DISABLE_TELEMETRY: "1"
          OPENBLAS_NUM_THREADS: "1"
      Events:
        Alexa:
          Type: AlexaSkill
          Properties:
            SkillId: !Ref SkillId

  FunctionRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal:
              Service: lambda.amazonaws.com
            Action: sts:AssumeRole
      ManagedPolicyArns: !If
        - IsInVpc
        - - !Sub arn:${AWS::Partition}:iam::aws:policy/service-role/AWSLambdaVPCAccessExecutionRole
        - !Ref AWS::NoValue
      Policies:
        - PolicyName: serve
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: s3:GetObject
                Resource: !Sub "${StoreBucket.Arn}/store/*"
              - Effect: Allow # without it, an unpublished store looks like a denied one
                Action: s3:ListBucket
                Resource: !GetAtt StoreBucket.Arn
              - Effect: Allow
                Action: dynamodb:PutItem
                Resource: !GetAtt NotesTable.Arn
              - !If
                - HasDatabaseSecret
                - Effect: Allow
                  Action: secretsmanager:GetSecretValue
                  Resource: !Ref DatabaseSecret
                - !Ref AWS::NoValue
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt Logs.Arn

  StoreBucket:
    Type: AWS::S3::Bucket
    Properties:
      PublicAccessBlockConfiguration:
        BlockPublicAcls: true
        BlockPublicPolicy: true
        IgnorePublicAcls: true
        RestrictPublicBuckets: true
      LifecycleConfiguration:
        Rules:
          - Status: Enabled
            AbortIncompleteMultipartUpload:
              DaysAfterInitiation: 1

  NotesTable:
    Type: AWS::DynamoDB::Table
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - { AttributeName: id, AttributeType: S }
      KeySchema:
        - { AttributeName: id, KeyType: HASH }
      TimeToLiveSpecification:
        AttributeName: expires
        Enabled: true

  Logs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: 30

  Alarms:
    Type: AWS::SNS::Topic
    Properties:
      Subscription: !If
        - HasAlarmEmail
        - - { Protocol: email, Endpoint: !Ref AlarmEmail }
        - !Ref AWS::NoValue

  ErrorAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The function crashed or timed out
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions:
        - { Name: FunctionName, Value: !Ref SkillFunction }
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      Threshold: 0
      ComparisonOperator: GreaterThanThreshold
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  # An apology is a success to Lambda, so the function counts these itself.
  FailureAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Shoppers are hearing apologies
      Namespace: Shelftalk
      MetricName: Failures
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      Threshold: 2
      ComparisonOperator: GreaterThanThreshold
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  DurationAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Replies are taking seconds
      Namespace: AWS/Lambda
      MetricName: Duration
      Dimensions:
        - { Name: FunctionName, Value: !Ref SkillFunction }
      ExtendedStatistic: p99
      Period: 300
      EvaluationPeriods: 2
      Threshold: 4000
      ComparisonOperator: GreaterThanThreshold
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

Outputs:
  Endpoint:
    Description: The skill's endpoint. It is the alias, which holds Alexa's permission
    Value: !Ref SkillFunction.Alias
  PublishTo:
    Value: !Sub "s3://${StoreBucket}/store"
  Table:
    Value: !Ref NotesTable
